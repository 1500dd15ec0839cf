// Preloaded into an engine that runs with --expose-gc. On SIGUSR2 it prints how much memory is still reachable.
let readings = 0;

process.on("SIGUSR2", () => {
  globalThis.gc();
  console.log(`reading ${++readings}: ${process.memoryUsage().heapUsed} bytes`);
});
