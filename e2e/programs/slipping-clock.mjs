// Preloaded into an engine. Each SIGUSR2 puts its system clock a day ahead, or right again.
const trueNow = Date.now;
let aheadMs = Number(process.env.AHEAD_MS ?? 0);
Date.now = () => trueNow() + aheadMs;
process.on("SIGUSR2", () => {
  aheadMs = aheadMs ? 0 : 86_400_000;
  console.log(aheadMs ? "The clock is ahead" : "The clock is right");
});
