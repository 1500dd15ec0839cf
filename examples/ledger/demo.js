import { randomUUID } from "node:crypto";
import { registerWorker } from "@iii-ts/sdk";
import { openLedger } from "./ledger.js";

const iii = registerWorker();
const { balances, transfers, request, serve } = openLedger(iii);
serve();

async function transfer(from, to, amount) {
  const id = randomUUID();
  let onEnd;
  const ending = new Promise((resolve) => {
    onEnd = resolve;
  });
  const watch = await transfers.watch({
    key_prefix: id,
    onChange: ({ value }) => ["settled", "declined"].includes(value) && onEnd(value),
  });
  await request({ id, from, to, amount });
  console.log(`${amount} from ${from} to ${to}: ${await ending}`);
  watch.stop();
}

await Promise.all([balances.set("ada", 100), balances.set("grace", 0)]);
await transfer("ada", "grace", 70);
await transfer("ada", "grace", 70);
for await (const { key, value } of balances) console.log(`${key} has ${value}`);
await iii.shutdown();
