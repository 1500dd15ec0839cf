import type { QueueAdapter } from "../queue/adapter.ts";
import { checkShape, invalidAdapter } from "./shape.ts";

/** The two shapes use the same method names, and differ in what the methods take. */
export type QueueShape = "adapter" | "transport";

const REMEDY =
  'Give the object that it returns shape: "transport" if it has enqueue(topic, data), or shape: "adapter" if it has enqueue(jobs).';

/**
 * Which shape a factory made: the one that it declares, or else the one that its methods and the adapters that it
 * wraps point to. Throws when that leaves doubt, because an engine that guessed wrong would deliver nothing.
 */
export function queueShapeOf(name: string, made: unknown, wrapped: readonly QueueShape[]): QueueShape {
  const { shape, honours, enqueue, subscribe, unsubscribe } = Object(made) as Omit<Partial<QueueAdapter>, "shape"> & {
    shape?: unknown;
  };
  if (shape === "adapter" || shape === "transport") return shape;
  if (shape !== undefined) throw invalidAdapter(name, `declared the shape ${JSON.stringify(shape)}. ${REMEDY}`);
  // A method that takes `...args` has the length 0, and so says nothing.
  if (Math.max(enqueue?.length ?? 0, unsubscribe?.length ?? 0) >= 2) {
    if (!(honours instanceof Set) || wrapped.includes("adapter")) return "transport";
  } else if (honours) return "adapter";
  else if (wrapped.length > 0) return wrapped.includes("transport") ? "transport" : "adapter";
  else if (subscribe?.length === 2 || (enqueue?.length === 1 && subscribe?.length !== 1)) return "adapter";
  if (!enqueue || !subscribe || !unsubscribe) checkShape(name, "queue adapter", made);
  throw invalidAdapter(name, `returned methods whose parameters do not show what they take. ${REMEDY}`);
}
