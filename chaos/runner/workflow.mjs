import { randomUUID } from "node:crypto";
import { defineFunction, defineWorkflow, NoRetryError } from "@iii-ts/sdk";
import { work } from "./handlers.mjs";

/**
 * An order, whose transactions and their undos each add a line to the ledger of its key. Every attempt of the charge
 * makes another token, so the later lines show whether one result was recorded and kept through all replays.
 */
export function serveWorkflow(iii, begin, { retries }) {
  const [order, parcel] = ["chaos::order", "chaos::parcel"].map((id) => defineWorkflow(id));
  const pack = defineFunction("chaos::pack");
  const [ledgers, gates] = ["ledgers", "gates"].map((name) => iii.scope(name));

  const note = (tx, key, id, ...words) =>
    void tx.update(ledgers, key, [{ type: "append", path: "ids", value: `${[id, ...words].join(":")} ` }]);

  async function perform(handler, task, { attempt, key }, token) {
    const end = begin({ id: task.id, handler, jobId: key, attempt, token });
    await work(task, attempt, end);
    end("succeeded");
    return token;
  }

  iii.handle(parcel, (id, run) => run.transaction("label", (tx) => note(tx, id, id, "label")));
  iii.handle(order, async (task, run) => {
    const { id, group } = task;
    const book = (name, ...words) =>
      run.transaction(name, (tx) => note(tx, group, id, name, ...words), {
        undo: (tx) => note(tx, group, id, `undo-${name}`),
      });
    await book("reserve");
    await run.sleep("rest", task.waitMs);
    const token = await run.step("charge", (context) => perform("charge", task, context, randomUUID().slice(0, 8)), {
      ...retries,
      undo: (charged, context) => perform("refund", { id }, context, charged),
    });
    await book("bill", token);
    const [{ echo }] = await Promise.all([
      run.call("pack", pack, { id }),
      run.child("parcel", parcel, id),
      run.waitUntil("gate", gates, id, (isOpen) => isOpen),
    ]);
    const signals = [await run.waitFor("go"), await run.waitFor("go")];
    if (task.ending === "declined") throw new NoRetryError("This run is meant to fail.");
    await book("ship", token, echo === id, ...signals);
    await run.step("deliver", (context) => perform("deliver", { id }, context, token));
  });
}
