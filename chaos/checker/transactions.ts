import { HANDLERS, type Store } from "../history/entries.ts";
import { acknowledgementOf, finishOf, isRefused, type Operation } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

function* checkTransaction(transaction: Operation, { accounts }: Store): Iterable<Violation> {
  const { id, group, to = "", replies } = transaction;
  const writes = [group, to].map((key) => accounts[key]?.ids.filter((each) => each === id).length ?? 0);
  const firstResults = replies.filter(({ replayed }) => replayed === false);
  if (Math.max(...writes, firstResults.length) > 1) yield violation("doubled", "a transaction applied twice", id);

  const parts = [...writes.map(Boolean), ...HANDLERS.transaction.map((name) => Boolean(finishOf(transaction, name)))];
  if (!parts.includes(true)) {
    if (acknowledgementOf(transaction)) yield violation("lost", "an acknowledged transaction left no trace", id);
  } else if (isRefused(transaction)) yield violation("refused-but-applied", "a refused transaction applied", id);
  else if (parts.includes(false)) {
    const missing = ["debit", "credit", "job", "message"].filter((_, index) => !parts[index]);
    yield violation("half-applied", `a transaction lacks its ${missing.join(" and ")}`, id);
  }
}

/** A transaction's two writes, its job and its message all exist once, or none does. */
export function* checkTransactions({ operations, store }: Evidence): Iterable<Violation> {
  for (const operation of operations.values()) {
    if (operation.kind === "transaction") yield* checkTransaction(operation, store);
  }
  for (const [key, { balance, ids }] of Object.entries(store.accounts)) {
    const expected = ids.reduce((sum, id) => sum + (operations.get(id)?.group === key ? -1 : 1), 0);
    if (balance !== expected) yield violation("half-applied", `${key} holds ${balance}, and lists ${expected}`);
  }
}
