import type { RunAddress } from "@iii-ts/core/protocol";
import type { VNode } from "preact";
import type { TimelineRow } from "../../operations/workflows.ts";
import type { Tone } from "../parts/notice.tsx";
import { Fact, Value, When } from "../parts/value.tsx";
import { counted, dateOf, legible, timeOf, took } from "../text/format.ts";
import { RestartRun } from "./commands.tsx";
import { linkToTarget } from "./links.ts";
import { STATUSES } from "./statuses.tsx";

interface Context {
  row: TimelineRow;
  address: RunAddress;
  now: number;
  canRestart: boolean;
}

interface ItemProps extends Context {
  /** What the bars of this page span. */
  period: [start: number, end: number];
  isOpen: boolean;
  onToggle(): void;
}

const LABELS: Record<TimelineRow["kind"], string> = {
  step: "Step",
  transaction: "Transaction",
  sleep: "Sleep",
  signal: "Signal",
  state: "State",
  call: "Job",
  child: "Child",
  undo: "Undo",
  received: "Signal received",
  start: "Started",
  cancel: "Told to cancel",
  pause: "Paused",
  resume: "Resumed",
  restart: "Restarted",
  end: "Ended",
};

const VALUE_LABELS: Partial<typeof LABELS> = { start: "Input", received: "Data" };

/** Undos and steps that needed another attempt stand out, and what merely happened to the run stands back. */
function toneOf({ kind, status, occurrence, errors = [] }: TimelineRow): Tone {
  if (status === "failed") return "bad";
  if (kind === "undo" || errors.length > 0) return "warning";
  return status === "done" && occurrence === undefined && kind !== "end" ? "quiet" : STATUSES[status].tone;
}

function Details({ row, address, now, canRestart }: Context): VNode {
  const { kind, name, occurrence, status, started_at, ended_at, until, errors, error, result } = row;
  return (
    <div class="job-details">
      <dl>
        <Fact label="Status">{occurrence && STATUSES[status].label}</Fact>
        <Fact label={occurrence ? "Started" : "At"}>
          {dateOf(started_at)} (<When at={started_at} now={now} />)
        </Fact>
        <Fact label="Took">{occurrence && ended_at !== undefined && took(ended_at - started_at)}</Fact>
        <Fact label="Until">{until && <When at={until} now={now} />}</Fact>
        <Fact label="Concerns">{row.target}</Fact>
        <Fact label="Attempts">{row.attempts}</Fact>
        <Fact label="Failed attempts">
          {errors?.map(({ at, name: type, message }, index) => (
            <div key={index}>
              <When at={at} now={now} />: <span class="bad-text">{`${type}: ${message}`}</span>
            </div>
          ))}
        </Fact>
        <Fact label="Error">{error && <pre class="bad-text">{error.message}</pre>}</Fact>
        <Fact label="Error's data">{error?.data && <Value value={error.data} />}</Fact>
        <Fact label={VALUE_LABELS[kind] ?? "Result"}>{result && <Value value={result} />}</Fact>
        <Fact label="Stack trace">{error?.stack && <pre class="muted">{error.stack}</pre>}</Fact>
      </dl>
      {/* A restart goes back to the first step of a name. */}
      {canRestart && occurrence === 1 && kind !== "undo" && (
        <div class="actions">
          <RestartRun address={address} from={name} />
        </div>
      )}
    </div>
  );
}

export function TimelineItem({ period: [start, end], isOpen, onToggle, ...context }: ItemProps): VNode {
  const { row, now } = context;
  const { kind, name, occurrence = 0, status, started_at, ended_at = now, attempts = 0, error, errors, result } = row;
  const link = linkToTarget(row);
  const failure = error?.message ?? (row.ended_at === undefined ? errors?.at(-1)?.message : undefined);
  const notes = [
    !row.isRunEvent && LABELS[kind],
    (kind === "end" || (status !== "done" && kind !== "pause")) && STATUSES[status].label.toLowerCase(),
    attempts > 1 && counted(attempts, "attempt"),
  ];
  const share = (ms: number): string => `${(100 * Math.max(ms, 0)) / (end - start)}%`;
  return (
    <li class={toneOf(row)}>
      <div class="job-line">
        <button type="button" aria-expanded={isOpen} onClick={onToggle}>
          <time class="roomy" title={dateOf(started_at)}>
            {timeOf(started_at)}
          </time>
          <span class="job-summary">
            <span>
              <bdi>{row.isRunEvent ? LABELS[kind] : legible(name)}</bdi>
              {occurrence > 1 && <span class="muted"> #{occurrence}</span>}{" "}
              <span class="note">{notes.filter(Boolean).join(" · ")}</span>
            </span>
            {(failure ?? result) && (
              <code class={failure && "bad-text"}>
                {(failure ?? result?.text)?.slice(0, 300).replace(/\n\s*/g, " ")}
              </code>
            )}
          </span>
          <span class="track roomy">
            <span style={{ left: share(started_at - start), width: share(ended_at - started_at) }} />
          </span>
          <span class="job-facts">{occurrence > 0 && took(ended_at - started_at)}</span>
        </button>
        <span class="target">{link && <a href={link.href}>{link.label}</a>}</span>
      </div>
      {isOpen && <Details {...context} />}
    </li>
  );
}
