import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { startNode } from "../../test-support/node-process.mjs";

/** A Node program that faults end, freeze and start again. Its output goes to a log, and an end of its own is a crash. */
export function supervised({ name, args, cwd, env, readyText }, { folder, record }) {
  const log = (text) => appendFileSync(join(folder, `${name}.log`), text);
  let current;
  return {
    name,
    async start() {
      const started = { run: startNode(args, { cwd, env }), isEnding: false };
      current = started;
      log(`\nStarted at ${Date.now()}\n`);
      for (const stream of [started.run.child.stdout, started.run.child.stderr]) stream.on("data", log);
      void started.run.ended.then(({ stdout, stderr }) => {
        if (!started.isEnding) record({ type: "crash", target: name, output: (stdout + stderr).slice(-2000) });
      });
      await started.run.prints(readyText);
    },
    get stdout() {
      return current.run.child.stdout;
    },
    async kill(signal = "SIGKILL") {
      if (!current) return;
      current.isEnding = true;
      await current.run.end(signal);
    },
    pause: () => current.run.child.kill("SIGSTOP"),
    resume: () => current.run.child.kill("SIGCONT"),
  };
}
