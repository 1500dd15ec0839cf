import { defineFunction } from "@iii-ts/sdk";
import { z } from "zod";

const cents = z.int().positive();

// Both run in the FIFO group of their `account`, so each account sees its moves one at a time, in order.
const debit = defineFunction("ledger::debit", {
  queue: "ledger",
  payload: z.object({ transfer: z.string(), account: z.string(), to: z.string(), amount: cents }),
});
const credit = defineFunction("ledger::credit", {
  queue: "ledger",
  payload: z.object({ transfer: z.string(), account: z.string(), amount: cents }),
});

export function openLedger(iii) {
  const balances = iii.scope("balances", z.int().min(0));
  const transfers = iii.scope("transfers", z.enum(["requested", "declined", "debited", "settled"]));

  /** A job may run twice. Its id as the idempotency key makes its effects happen once. */
  const handleOnce = (definition, effects) =>
    iii.handle(definition, async (payload, { job }) => {
      await iii.transaction((tx) => effects(tx, payload), { idempotency_key: job.id });
    });

  return {
    balances,
    transfers,

    /** Safe to repeat with the same id, as after a lost connection. */
    request: ({ id, from, to, amount }) =>
      iii.transaction(
        (tx) => {
          tx.set(transfers, id, "requested");
          tx.enqueue(debit, { transfer: id, account: from, to, amount });
        },
        { idempotency_key: `request ${id}` },
      ),

    /** Makes this process a worker. The debit and the job that credits commit together, so no money is left between. */
    serve() {
      handleOnce(debit, async (tx, { transfer, account, to, amount }) => {
        const balance = (await tx.get(balances, account)) ?? 0;
        if (balance < amount) return tx.set(transfers, transfer, "declined");
        tx.set(balances, account, balance - amount);
        tx.set(transfers, transfer, "debited");
        tx.enqueue(credit, { transfer, account: to, amount });
      });
      handleOnce(credit, async (tx, { transfer, account, amount }) => {
        tx.set(balances, account, ((await tx.get(balances, account)) ?? 0) + amount);
        tx.set(transfers, transfer, "settled");
      });
    },
  };
}
