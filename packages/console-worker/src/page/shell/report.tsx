import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Tone } from "../parts/notice.tsx";

/** How the latest action went. */
export interface Report {
  text: string;
  tone: Tone;
  /** For a failure that an outage caused: when it happened, by `performance.now()`. */
  outageAt?: number;
}

const SHOWN_MS = 6000;

const report = signal<Report>();

export function tell(news: Report | string | undefined): void {
  report.value = typeof news === "string" ? { text: news, tone: "good" } : news;
}

/** A refusal stays until it is dismissed, and the news of an outage until that is over. */
export function LatestReport({ healthyAt }: { healthyAt: number }): VNode {
  const shown = report.value;
  const isPassing = shown?.tone !== "bad" || healthyAt > (shown.outageAt ?? Infinity);
  useEffect(() => {
    const timer = isPassing ? setTimeout(() => tell(undefined), SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shown, isPassing]);
  useEffect(() => () => tell(undefined), []);
  return (
    <div role="status">
      {shown && (
        <div class={`report ${shown.tone}`}>
          <span>{shown.text}</span>
          <button type="button" aria-label="Dismiss" onClick={() => tell(undefined)}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
