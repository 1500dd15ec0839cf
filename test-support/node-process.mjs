import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";

const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/**
 * Runs Node with only the variables in `env`, and keeps what it prints. It is killed when this process exits.
 * `through` is a command that ends by becoming Node, such as a tracer.
 */
export function startNode(args, { cwd, env = {}, through = [] } = {}) {
  const [program, ...allArgs] = [...through, process.execPath, ...args];
  const child = spawn(program, allArgs, { cwd, env });
  running.add(child);
  const output = { stdout: "", stderr: "" };
  const news = new EventEmitter();
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
      news.emit("change");
    });
  }
  const ended = once(child, "close").then(([code]) => {
    running.delete(child);
    news.emit("change");
    return { code, ...output };
  });
  return {
    child,
    output,
    ended,
    /** Waits for a text, or for a pattern, whose match it gives. Rejects with the output if the process ends first. */
    async prints(pattern) {
      for (;;) {
        const text = output.stdout + output.stderr;
        const match = typeof pattern === "string" ? text.includes(pattern) : pattern.exec(text);
        if (match) return match;
        if (!running.has(child)) throw new Error(`The process ended without printing ${pattern}:\n${text}`);
        await once(news, "change");
      }
    },
    /** Sends a signal, and gives the exit code and the output. */
    end(signal = "SIGKILL") {
      child.kill(signal);
      return ended;
    },
  };
}
