import { BUCKET_BOUNDS_MS, type Histogram } from "@iii-ts/core/worker";
import { type Metric, Registry } from "prom-client";

export type Labels = Record<string, string>;

interface Sample {
  metricName?: string;
  labels: Labels;
  value: number;
}

/**
 * The samples of one metric in one scrape. prom-client's own classes cannot take counted buckets, and they key a
 * series by joining its labels with commas, which users' names may hold.
 */
export class Family {
  readonly name: string;
  readonly type: "gauge" | "counter" | "histogram";
  readonly help: string;
  readonly #samples = new Map<string, Sample>();

  constructor(name: string, type: Family["type"], help: string) {
    this.name = name;
    this.type = type;
    this.help = help;
  }

  /** Values under the same labels are summed, unless `combine` says otherwise. An unknown value adds no series. */
  add(labels: Labels, value: number | undefined, combine = (a: number, b: number): number => a + b): void {
    if (value === undefined) return;
    const key = JSON.stringify(labels);
    const earlier = this.#samples.get(key);
    this.#samples.set(key, { labels, value: earlier ? combine(earlier.value, value) : value });
  }

  addHistogram(labels: Labels, { counts, sumMs }: Histogram): void {
    const put = (suffix: string, sample: Sample): void =>
      void this.#samples.set(suffix + JSON.stringify(sample.labels), { metricName: this.name + suffix, ...sample });
    let total = 0;
    counts.forEach((count, bucket) => {
      const boundMs = BUCKET_BOUNDS_MS[bucket];
      total += count;
      put("_bucket", { labels: { ...labels, le: boundMs ? String(boundMs / 1000) : "+Inf" }, value: total });
    });
    put("_sum", { labels, value: sumMs / 1000 });
    put("_count", { labels, value: total });
  }

  /** What a prom-client registry asks of a metric. */
  get(): { name: string; type: string; help: string; values: Sample[] } {
    return { name: this.name, type: this.type, help: this.help, values: [...this.#samples.values()] };
  }
}

export function registryOf(families: readonly Family[]): Registry {
  const registry = new Registry();
  for (const family of families) registry.registerMetric(family as unknown as Metric);
  return registry;
}
