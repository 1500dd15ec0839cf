import { toErrorBody } from "@iii-ts/core/protocol";

/** The engine's messages for these name a function to call, which is no help on a page. */
const SENTENCES = new Map([
  ["VERSION_CONFLICT", "The key had just changed, so it was left as it is."],
  ["QUEUE_NOT_FOUND", "That queue or binding no longer exists."],
]);

/** The underlying code in place of iii's catch-all one, and a message without codes in it. */
export function plainError(error: unknown): { code: string; message: string } {
  const { code: outer, reason: code = outer, message } = toErrorBody(error);
  return { code, message: SENTENCES.get(code) ?? message.replace(/^([A-Z]+(_[A-Z]+)*: )+/, "") };
}
