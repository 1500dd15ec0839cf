import { type ChildProcess, spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { deferred, ignore, messageOf } from "@iii-ts/core/protocol";

/**
 * Ends the group `$1` once its input does, which the kernel sees to however the engine dies. `$2` is the seconds
 * between the two signals. It has a session of its own, so no signal to the engine's group or the command's reaches it.
 */
const WATCHDOG = `read _; kill -s TERM -- "-$1" || exit
seconds=$2
while [ $((seconds -= 1)) -ge 0 ]; do sleep 1; kill -s 0 -- "-$1" || exit; done
kill -s KILL -- "-$1"`;
/** Becomes the command line `$1` once it gets a line on descriptor 3. If the engine dies first, nothing runs. */
const GATE = `read _ <&3 && exec /bin/sh -c "$1" 3<&-`;
const POLL_MS = { stopping: 20, lingering: 500 };

/** One run of a command line, with every process that it starts. */
export class ProcessGroup {
  /** Resolves when the line itself ends: with nothing for status 0, and otherwise with what happened. */
  readonly failure: Promise<string | undefined>;
  readonly #id: number | undefined;
  readonly #timeoutMs: number;
  readonly #watchdog: ChildProcess | undefined;
  #isGone = false;

  constructor(line: string, env: NodeJS.ProcessEnv, timeoutMs: number) {
    const ended = deferred<string | undefined>();
    const shell = spawn("/bin/sh", ["-c", GATE, "iii-exec", line], { env, detached: true, stdio: [0, 1, 2, "pipe"] })
      .on("error", (error) => ended.resolve(messageOf(error)))
      .on("exit", (status, signal) => ended.resolve(signal ?? (status === 0 ? undefined : `exit status ${status}`)));
    this.failure = ended.promise;
    this.#id = shell.pid;
    this.#timeoutMs = timeoutMs;
    if (shell.pid === undefined) return;
    const args = ["-c", WATCHDOG, "iii-exec", String(shell.pid), String(Math.ceil(timeoutMs / 1000))];
    this.#watchdog = spawn("/bin/sh", args, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
    this.#watchdog.on("error", (error) => ended.resolve(messageOf(error)));
    // No command runs without its watchdog.
    (shell.stdio[3] as Writable).on("error", ignore).end(this.#watchdog.pid === undefined ? "" : "\n");
    void this.#forgetOnceEmpty();
  }

  /** Sends SIGTERM, and SIGKILL to what outlasts the timeout. Tells whether the first was enough. */
  async stop(): Promise<boolean> {
    const deadline = performance.now() + this.#timeoutMs;
    let isAlive = this.#signal("SIGTERM");
    while (isAlive && performance.now() < deadline) {
      await sleep(POLL_MS.stopping);
      isAlive = this.#signal(0);
    }
    this.#signal("SIGKILL");
    this.#forget();
    await this.failure;
    return !isAlive;
  }

  /** The system gives an empty group's id out again, and no signal must reach its next owner. */
  async #forgetOnceEmpty(): Promise<void> {
    await this.failure;
    while (this.#signal(0)) await sleep(POLL_MS.lingering, undefined, { ref: false });
  }

  #signal(signal: NodeJS.Signals | 0): boolean {
    if (this.#isGone || this.#id === undefined) return false;
    try {
      return process.kill(-this.#id, signal);
    } catch {
      this.#forget();
      return false;
    }
  }

  #forget(): void {
    this.#isGone = true;
    this.#watchdog?.kill("SIGKILL");
  }
}
