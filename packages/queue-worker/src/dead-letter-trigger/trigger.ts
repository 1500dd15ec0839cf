import { type Engine, EngineError, z } from "@iii-ts/core";
import { optional, requirePart } from "@iii-ts/core/worker";
import { DEATH_HERALD } from "@iii-ts/jobs";
import type { Entries } from "../entries.ts";
import { registerSubscribingTrigger } from "../functions.ts";
import type { Herald } from "./herald.ts";
import { NOTICES } from "./notices.ts";
import { DEATHS_TOPIC, topicFor } from "./topics.ts";

const name = optional(z.string().min(1));
const filterKeys = z.object({ queue: name, function_id: name });

export function registerDeadLetterTrigger(engine: Engine, entries: Entries): void {
  registerSubscribingTrigger(engine, entries, {
    id: "dead-letter",
    description: "Runs a function for each job that becomes a dead letter",
    keys: filterKeys,
    topicOf(filter) {
      const topic = topicFor(filter);
      const home = entries.forTopic(DEATHS_TOPIC);
      if ([topic, NOTICES.topic].some((each) => entries.forTopic(each) !== home))
        throw new EngineError("QUEUE_NOT_FOUND", `Add "${DEATHS_TOPIC}*" to the "topics" of one iii-queue entry.`);
      requirePart(home.backend, "inspect");
      return topic;
    },
    // Its engine publishes the notices of one that has died.
    onHeld: () => (engine.services.get(DEATH_HERALD) as Herald).serveNotices(),
  });
}
