import { runProgram } from "./program.ts";

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write("", resolve));
}

/** Runs the `iii` command and ends the process. */
export async function main(argv: readonly string[]): Promise<never> {
  const streams = [process.stdout, process.stderr];
  // Each write handles its own failure, but an error event with no listener would crash the process.
  for (const stream of streams) stream.on("error", () => {});
  const exitCode = await runProgram(argv.slice(2));
  await Promise.all(streams.map(flushed));
  // A timer or socket that a third-party package left open must not keep the process alive.
  process.exit(exitCode);
}
