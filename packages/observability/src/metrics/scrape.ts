import type { Engine } from "@iii-ts/core";
import { statusOf } from "@iii-ts/core/worker";
import type { Answer } from "@iii-ts/http-host";
import { type Counter, countersOf } from "@iii-ts/jobs";
import { collectDefaultMetrics, Registry } from "prom-client";
import { Family, registryOf } from "./families.ts";
import { JobMetrics } from "./job-metrics.ts";

const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics });
// Prometheus keeps that suffix for counters. Each of these gauges is the sum of another, which stays.
for (const name of ["handles", "requests", "resources"])
  processMetrics.removeSingleMetric(`nodejs_active_${name}_total`);

/** One for each engine, so that its listeners agree on labels. */
const jobMetrics = new WeakMap<Engine, JobMetrics>();

function familyOf({ name, help, series }: Counter): Family {
  const family = new Family(name, "counter", help);
  for (const { labels, value } of series.values()) family.add(labels, value);
  return family;
}

async function engineMetrics(engine: Engine): Promise<Family[]> {
  const ready = new Family("iii_ready", "gauge", "Whether the engine is serving, with every backend reachable");
  const workers = new Family("iii_connected_workers", "gauge", "Workers connected to this engine");
  const up = new Family("iii_backend_up", "gauge", "Whether a backend answered a read");
  const commits = new Family("iii_commit_seconds", "histogram", "Time that a backend takes to commit a write");
  const status = await statusOf(engine);
  ready.add({}, Number(status.ready));
  workers.add({}, status.connected_workers);
  for (const { kind, adapter, shard, reachable } of status.backends) {
    up.add({ backend: kind, adapter, ...(shard && { shard: String(shard.index + 1) }) }, Number(reachable), Math.min);
  }
  for (const { kind, adapter, durations } of engine.meters.commits) {
    commits.addHistogram({ backend: kind, adapter }, durations);
  }
  return [ready, workers, up, commits, ...countersOf(engine).map(familyOf)];
}

/** Answers whatever the backends do. What they fail to tell is left out, never reported as zero. */
export async function scrape(engine: Engine): Promise<Answer> {
  const jobs = jobMetrics.get(engine) ?? new JobMetrics(engine);
  jobMetrics.set(engine, jobs);
  const families = await Promise.all([engineMetrics(engine), jobs.collect()]);
  const registry = Registry.merge([registryOf(families.flat()), processMetrics]);
  return { status: 200, contentType: registry.contentType, message: await registry.metrics() };
}
