import { PassThrough, Writable } from "node:stream";
import { vi } from "vitest";
import { runProgram } from "../src/program.ts";

/**
 * Runs `work` with its own standard streams, one at a time. `input` is what is piped in or typed; without it, input
 * stays open. `columns` makes the streams a terminal. After `writes` writes, the output's reader goes away.
 */
export async function withStreams(
  work,
  { input, columns, writes = Infinity, output = { stdout: "", stderr: "" } } = {},
) {
  const terminal = columns && { isTTY: true, columns };
  const sink = (name) =>
    new Writable({
      write(chunk, _, done) {
        if (name === "stdout" && writes-- <= 0) return done(Object.assign(new Error("broken pipe"), { code: "EPIPE" }));
        output[name] += chunk;
        done();
      },
    }).on("error", () => {});
  const streams = { stdin: new PassThrough(), stdout: sink("stdout"), stderr: sink("stderr") };
  if (input !== undefined) streams.stdin.end(input);
  const spies = Object.entries(streams).map(([name, stream]) =>
    vi.spyOn(process, name, "get").mockReturnValue(Object.assign(stream, terminal)),
  );
  try {
    return { code: await work(), ...output };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

/** Runs a command line in this process. */
export function run(args, streams) {
  return withStreams(() => runProgram(args), streams);
}
