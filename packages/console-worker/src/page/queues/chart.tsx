import type { VNode } from "preact";
import type { Inbox } from "../client/inbox.ts";
import { HISTORY_MS, OUTCOMES, type Outcomes, type Sample, type Throughput } from "../client/throughput.ts";
import { rate, span } from "../text/format.ts";

const LABELS: Record<keyof Outcomes, string> = { done: "Done", retry: "Retried", dead: "Dead" };
const SHORTEST_SPAN_MS = 60_000;

function extentOf(samples: readonly Sample[]): { end: number; spanMs: number; peak: number } {
  const end = samples.at(-1)?.to ?? 0;
  return {
    end,
    spanMs: Math.min(HISTORY_MS, Math.max(SHORTEST_SPAN_MS, end - (samples[0]?.from ?? end))),
    peak: Math.max(0, ...samples.map(({ done, retry, dead }) => done + retry + dead)),
  };
}

/** Stacked bars, drawn as one path per outcome. */
export function Bars({ samples }: { samples: readonly Sample[] }): VNode {
  const { end, spanMs, peak } = extentOf(samples);
  const barOf = (sample: Sample, level: number): string => {
    const heights = OUTCOMES.slice(0, level + 1).map((outcome) => (100 * sample[outcome]) / (peak || 1));
    const [left, width] = [100 - (100 * (end - sample.from)) / spanMs, (100 * (sample.to - sample.from)) / spanMs];
    const top = 100 - heights.reduce((sum, height) => sum + height);
    return heights[level] ? `M${left} ${top}h${width * 0.8}v${heights[level]}H${left}z` : "";
  };
  return (
    <svg class="bars" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      {OUTCOMES.map((outcome, level) => (
        <path key={outcome} class={outcome} d={samples.map((sample) => barOf(sample, level)).join("")} />
      ))}
    </svg>
  );
}

export function Chart({ throughput, inbox }: { throughput: Throughput; inbox?: Inbox }): VNode {
  const samples = throughput.samples(inbox);
  const recent = throughput.recent(inbox);
  const { spanMs, peak } = extentOf(samples);
  return (
    <section class="card chart" aria-label="Throughput">
      <header>
        <h2>Throughput {peak > 0 && <span class="muted">· peak {rate(peak)}</span>}</h2>
        <ul class="legend" title="Attempts on all engines, over the last 30 seconds">
          {OUTCOMES.map((outcome) => (
            <li key={outcome} class={outcome}>
              {LABELS[outcome]} <b>{recent ? rate(recent[outcome]) : "–"}</b>
            </li>
          ))}
        </ul>
      </header>
      <div class="plot">
        {peak > 0 ? <Bars samples={samples} /> : <p>{recent ? "No job has finished lately." : "Measuring…"}</p>}
      </div>
      <footer>
        <span>{span(spanMs)} ago</span>
        <span>now</span>
      </footer>
    </section>
  );
}
