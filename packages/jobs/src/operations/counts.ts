import { compareKeys, type Engine, type InboxStats } from "@iii-ts/core";
import { noFields, requirePart } from "@iii-ts/core/worker";
import { jobsOf, type Located } from "../directory.ts";
import { isAside, nameOf } from "../subscription-names.ts";
import { registerOperation } from "./operation.ts";
import { selectedIn, selection } from "./selection.ts";

/** One queue, or all the subscriptions of one topic. */
interface Tally {
  name: string;
  broker_type: string;
  /** As in iii: a queue's concurrency, or a topic's subscribers. */
  consumers: number;
  depth: number;
  dead: number;
}

function consumersOf({ source, inbox }: Located, stats: InboxStats | undefined): number {
  if ("queue" in inbox) return source.queues?.concurrencyOf(inbox.queue) ?? 0;
  return isAside(inbox) ? 0 : Number(stats?.collecting ?? true);
}

async function tally(found: readonly Located[]): Promise<Tally[]> {
  const stats = await Promise.all(found.map(({ source, inbox }) => source.backend.adapter.inspect?.stats(inbox)));
  const tallies = new Map<string, Tally>();
  found.forEach((located, index) => {
    const { source, inbox } = located;
    const name = nameOf(inbox);
    const broker_type = "queue" in inbox ? "function_queue" : source.backend.name;
    const key = `${broker_type}\0${name}`;
    const sum = tallies.get(key) ?? { name, broker_type, consumers: 0, depth: 0, dead: 0 };
    const { waiting = 0, running = 0, dead = 0 } = stats[index] ?? {};
    sum.consumers += consumersOf(located, stats[index]);
    sum.depth += waiting + running;
    sum.dead += dead;
    tallies.set(key, sum);
  });
  return [...tallies.values()].sort((a, b) => compareKeys(a.name, b.name));
}

export function registerCounts(engine: Engine): void {
  registerOperation(engine, {
    id: "engine::queue::list_topics",
    request: noFields,
    description: "Lists queues, topics and state triggers",
    kind: "queue-read",
    failureCode: "list_topics_failed",
    async run() {
      const tallies = await tally(await jobsOf(engine).all());
      return tallies.map(({ name, broker_type, consumers }) => ({ name, broker_type, subscriber_count: consumers }));
    },
  });

  registerOperation(engine, {
    id: "engine::queue::topic_stats",
    request: selection,
    description: "Counts the jobs of a queue or topic",
    kind: "queue-read",
    failureCode: "topic_stats_failed",
    async run(request) {
      const found = await selectedIn(engine, request, "topic");
      for (const { source } of found) requirePart(source.backend, "inspect");
      const tallies = await tally(found);
      const total = (count: "depth" | "consumers" | "dead"): number =>
        tallies.reduce((sum, each) => sum + each[count], 0);
      return { depth: total("depth"), consumer_count: total("consumers"), dlq_depth: total("dead"), config: null };
    },
  });

  registerOperation(engine, {
    id: "engine::queue::dlq_topics",
    request: noFields,
    description: "Counts the dead letters of every queue and topic",
    kind: "queue-read",
    failureCode: "dlq_topics_failed",
    async run() {
      const countable = (await jobsOf(engine).all()).filter(({ source }) => source.backend.adapter.inspect);
      const tallies = await tally(countable);
      return tallies.map(({ name, broker_type, dead }) => ({ topic: name, broker_type, message_count: dead }));
    },
  });
}
