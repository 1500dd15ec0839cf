import { type Engine, EngineError, unsupported, z } from "@iii-ts/core";
import { checkName } from "@iii-ts/core/protocol";
import { named, nameIn } from "./operation.ts";
import { existingIn } from "./selection.ts";

export const reassigning = named.extend({ from: z.string().min(1), to: z.string().min(1) });

export async function reassign(
  engine: Engine,
  request: z.output<typeof reassigning>,
): Promise<{ queue: string; reassigned: number }> {
  const { from, to } = request;
  const queue = nameIn(request);
  for (const id of [from, to]) checkName("function id", id);
  if (from === to) throw new EngineError("deserialization_error", "from and to name the same function.");
  const backend = (await existingIn(engine, request)).find(({ inbox }) => "queue" in inbox)?.source.backend;
  if (!backend) {
    throw new EngineError(
      "QUEUE_NOT_FOUND",
      `${JSON.stringify(queue)} is not a named queue. A trigger's backlog stays with its function: register the old function and its trigger until that has run.`,
    );
  }
  const { control } = backend.adapter;
  if (!control?.reassign) throw unsupported(backend.name, "handing jobs to another function");
  return { queue, reassigned: await control.reassign({ queue }, from, to) };
}
