// Preloaded into an engine. Its system clock is ahead by the milliseconds in a file, which it reads at each SIGUSR2.
import { readFileSync } from "node:fs";

const trueNow = Date.now;
const readOffset = () => Number(readFileSync(process.env.CLOCK_FILE, "utf8"));
let aheadMs = readOffset();
Date.now = () => trueNow() + aheadMs;
process.on("SIGUSR2", () => {
  aheadMs = readOffset();
});
