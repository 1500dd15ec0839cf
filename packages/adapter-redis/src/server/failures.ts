import { messageOf } from "@iii-ts/core/protocol";

/** A script ran, but a failover could still undo what it did or saw. */
export class Unreplicated extends Error {
  constructor(cause: unknown) {
    super(reasonOf(cause));
  }
}

/** Redis answered, as opposed to the link failing. */
export function isReplyError(error: unknown): error is Error {
  return error instanceof Error && error.name === "ReplyError";
}

export function isRefusedWith(code: string, error: unknown): boolean {
  return isReplyError(error) && error.message.startsWith(`${code} `);
}

/** A script failed part-way. Redis does not undo what it wrote, and another try would fail in the same place. */
export function isScriptFault(error: unknown): boolean {
  return isReplyError(error) && error.message.includes("user_script");
}

/** A cluster turns a script away while some of its keys have moved to another node and some have not. */
export function isSlotMoving(error: unknown): boolean {
  return /^Too many Cluster redirections.* (TRYAGAIN|ASK|MOVED) /.test(messageOf(error));
}

/** False only when the command was never sent, or Redis turned it away before running it. */
export function mayHaveRun(error: unknown): boolean {
  if (error instanceof Unreplicated) return true;
  if (isReplyError(error)) return isScriptFault(error);
  return !isSlotMoving(error) && !messageOf(error).includes("enableOfflineQueue");
}

/** Leaves out the arguments that Redis quotes in some errors, since they may hold a password. */
export function reasonOf(error: unknown): string {
  const { lastNodeError, errors } = Object(error) as { lastNodeError?: unknown; errors?: unknown[] };
  const inner = lastNodeError ?? errors?.[0];
  if (inner) return reasonOf(inner);
  return messageOf(error).replace(/, with args beginning with.*|\.$/s, "");
}
