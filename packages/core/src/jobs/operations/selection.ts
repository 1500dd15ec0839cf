import { z } from "zod";
import type { Engine } from "../../engine/engine.ts";
import { optional, parseRequest } from "../../engine/request.ts";
import { kindOf, type Located } from "../directory.ts";
import { bindingIdOf } from "../subscription-names.ts";
import { nameIn } from "./operation.ts";

const narrowing = z.object({
  kind: optional(z.enum(["queue", "topic", "state", "cron"])),
  binding_id: optional(z.string()),
});

/** Tells which inboxes of a name a request means: all, unless it gives a `kind` or a `binding_id` from the overview. */
export function selectorIn(payload: unknown): (located: Located) => boolean {
  const { kind, binding_id } = parseRequest(narrowing, payload);
  return (located) =>
    (kind === undefined || kind === kindOf(located)) &&
    (binding_id === undefined || ("topic" in located.inbox && bindingIdOf(located.inbox) === binding_id));
}

export async function selectedIn(engine: Engine, payload: unknown, field?: "queue" | "topic"): Promise<Located[]> {
  const isSelected = selectorIn(payload);
  return (await engine.jobs.named(nameIn(payload, field))).filter(isSelected);
}
