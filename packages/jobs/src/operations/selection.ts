import { type Engine, EngineError, z } from "@iii-ts/core";
import { optional } from "@iii-ts/core/worker";
import { jobsOf, kindOf, type Located } from "../directory.ts";
import { talliesOf } from "../running/tallies.ts";
import { bindingIdOf } from "../subscription-names.ts";
import { named, nameIn } from "./operation.ts";

export const selection = named.extend({
  kind: optional(z.string()),
  binding_id: optional(z.string()),
});

export type Selection = z.output<typeof selection>;

/** Tells which inboxes of a name a request means: all, unless it gives a `kind` or a `binding_id` from the overview. */
function selectorIn({ kind, binding_id }: Selection): (located: Located) => boolean {
  return (located) =>
    (kind === undefined || kind === kindOf(located)) &&
    (binding_id === undefined || ("topic" in located.inbox && bindingIdOf(located.inbox) === binding_id));
}

export async function selectedIn(engine: Engine, request: Selection, field?: "queue" | "topic"): Promise<Located[]> {
  const kinds = [...talliesOf(engine).lag.keys()];
  if (request.kind !== undefined && !kinds.includes(request.kind)) {
    throw new EngineError("deserialization_error", `kind: Expected one of this engine's kinds: ${kinds.join(", ")}.`);
  }
  return (await jobsOf(engine).named(nameIn(request, field))).filter(selectorIn(request));
}

/** Fails if there is none. A queue that has had no job yet counts, so that it can be paused. */
export async function existingIn(engine: Engine, request: Selection): Promise<Located[]> {
  const name = nameIn(request);
  const found = await selectedIn(engine, request);
  const unused = found.length === 0 ? jobsOf(engine).queue(name) : undefined;
  if (unused?.source.queues?.accepts(name) && selectorIn(request)(unused)) return [unused];
  if (found.length > 0) return found;
  throw new EngineError(
    "QUEUE_NOT_FOUND",
    `No queue or topic is named ${JSON.stringify(name)}. engine::queue::list_topics lists them.`,
  );
}
