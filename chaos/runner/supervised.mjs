import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { startNode } from "../../test-support/node-process.mjs";

/** These programs end too soon, and do too little, to win back what the optimizing compiler costs. */
const NO_OPTIMIZING = "--no-opt";
/** An engine whose server fails it in the middle of its start says so and exits, for its supervisor to start it again. */
const SERVER_FAILED = /^Error: (PostgreSQL at .* failed: |Redis at .* did not answer )/m;

/**
 * A Node program that faults end, freeze and start again. Its output goes to a log, and an end of its own is a crash, which ends the run.
 * It starts with the arguments of its `version`, which a deploy changes.
 */
export function supervised({ name, argsOf, readyText, ...launch }, { folder, record, abort }) {
  const log = (text) => appendFileSync(join(folder, `${name}.log`), text);
  let current;
  return {
    name,
    version: 0,
    async start() {
      const started = {
        run: startNode([NO_OPTIMIZING, ...argsOf(this.version)], launch),
        isEnding: false,
        isReady: false,
      };
      current = started;
      log(`\nStarted at ${Date.now()}, in version ${this.version}\n`);
      for (const stream of [started.run.child.stdout, started.run.child.stderr]) stream.on("data", log);
      const isRefusal = () => !started.isReady && SERVER_FAILED.test(started.run.output.stderr);
      void started.run.ended.then(({ stdout, stderr }) => {
        if (started.isEnding || isRefusal()) return;
        record({ type: "crash", target: name, output: (stdout + stderr).slice(-2000) });
        abort();
      });
      try {
        await started.run.prints(readyText);
        started.isReady = true;
      } catch (error) {
        if (started.isEnding || !isRefusal()) throw error;
        await this.start();
      }
    },
    get stdout() {
      return current.run.child.stdout;
    },
    async kill(signal = "SIGKILL") {
      if (!current) return;
      current.isEnding = true;
      await current.run.end(signal);
    },
    signal: (signal) => current.run.child.kill(signal),
    pause: () => current.run.child.kill("SIGSTOP"),
    resume: () => current.run.child.kill("SIGCONT"),
  };
}
