import type { Receipt } from "@iii-ts/core";

/** A receipt as callers get it. */
export function publicReceipt({ id, isDuplicate }: Receipt): { messageReceiptId: string; duplicate?: true } {
  return isDuplicate ? { messageReceiptId: id, duplicate: true } : { messageReceiptId: id };
}
