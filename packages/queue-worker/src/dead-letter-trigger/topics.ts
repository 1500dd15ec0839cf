import { exceedsBytes, LIMITS } from "@iii-ts/core/protocol";
import { digest } from "@iii-ts/core/worker";

// A dead-letter trigger is a subscriber of the topic that its filter names. The names are part of the data format.

export const DEATHS_TOPIC = "iii.dead-letter";

export interface DeathFilter {
  queue?: string;
  function_id?: string;
}

export function topicFor({ queue, function_id }: DeathFilter): string {
  const terms = Object.entries({ queue, function_id }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${value.replace(/[%,]/g, encodeURIComponent)}`,
  );
  const topic = terms.length > 0 ? `${DEATHS_TOPIC}:${terms.join(",")}` : DEATHS_TOPIC;
  return exceedsBytes(topic, LIMITS.nameBytes) ? `${DEATHS_TOPIC}:${digest(topic)}` : topic;
}

/** The topics of every filter that a job passes. */
export function topicsMatching({ queue, function_id }: Required<DeathFilter>): string[] {
  return [{}, { queue }, { function_id }, { queue, function_id }].map(topicFor);
}

export function isDeathsTopic(topic: string): boolean {
  return topic === DEATHS_TOPIC || topic.startsWith(`${DEATHS_TOPIC}:`);
}
