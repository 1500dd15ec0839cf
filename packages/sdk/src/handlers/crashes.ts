let uncaught: number | undefined;

/** How many exceptions this process has left uncaught since the first call. Watching changes nothing about them. */
export function countUncaught(): number {
  if (uncaught === undefined) {
    uncaught = 0;
    process.on("uncaughtExceptionMonitor", () => {
      uncaught = countUncaught() + 1;
    });
  }
  return uncaught;
}
