import type { Engine } from "@iii-ts/core";
import { sharedService } from "@iii-ts/core/worker";

/** A count that only grows, with one series for each set of label values. */
export class Counter {
  readonly name: string;
  readonly help: string;
  readonly series = new Map<string, { labels: Record<string, string>; value: number }>();

  constructor(name: string, help: string) {
    this.name = name;
    this.help = help;
  }

  /** Give the labels in the same order each time, and only values of which there are few. */
  add(labels: Record<string, string>, amount = 1): void {
    const key = Object.values(labels).join("\0");
    const known = this.series.get(key);
    if (known) known.value += amount;
    else this.series.set(key, { labels, value: amount });
  }
}

/** The counters that workers add here appear among the engine's metrics. */
export const countersOf: (engine: Engine) => Counter[] = sharedService("counters", (): Counter[] => []);
