import { registerWorker } from "@iii-ts/sdk";
import { openLedger } from "./ledger.js";

const iii = registerWorker();
openLedger(iii).serve();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => iii.shutdown());
