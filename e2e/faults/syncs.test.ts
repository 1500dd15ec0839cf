import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTrace } from "../../chaos/power/trace.mjs";
import { findProgram } from "../../test-support/programs.ts";
import { connect } from "../support/clients.ts";
import { engineForTest, folderForTest } from "../support/processes.ts";
import { atOnce } from "../support/steps.ts";

const strace = process.platform === "linux" && findProgram("strace", "apt-get install strace");
const MARK = /mark-[a-z]+-\d+-end/g;

/** Follows each mark through the engine's system calls: into a write-ahead log, past a sync of it, and out of a socket. */
async function follow(calls) {
  const [unsynced, syncing] = [new Map(), new Map()];
  const [durable, sent, sentEarly] = [new Set(), new Set(), new Set()];
  let syncs = 0;
  for await (const { name, thread, path = "", strings = [] } of calls) {
    const marks = strings.join().match(MARK) ?? [];
    if (name === "pwrite64" && path.endsWith("-wal")) unsynced.set(path, [...(unsynced.get(path) ?? []), ...marks]);
    else if (name === "sync-start") {
      syncing.set(thread, unsynced.get(path));
      unsynced.delete(path);
    } else if (name?.endsWith("sync") && syncing.get(thread)) {
      syncs++;
      for (const mark of syncing.get(thread)) durable.add(mark);
    } else if (path.startsWith("socket:")) for (const mark of marks) (durable.has(mark) ? sent : sentEarly).add(mark);
  }
  return { sent: sent.size, sentEarly: [...sentEarly], syncs };
}

test.runIf(strace)("no reply, read, event or job leaves before its sync returns, and syncs are shared", async () => {
  const log = join(folderForTest(), "trace");
  const calls = "trace=pwrite64,fsync,fdatasync,write,writev,sendmsg,sendto";
  // Each sync takes 3 ms, so the first are made on the engine's thread, and the rest on others.
  const options = ["-Dfy", "-xx", "-s", "70000", "-e", calls, "-e", "inject=fdatasync:delay_enter=3000", "-o", log];
  const engine = await engineForTest({ through: [strace, "--seccomp-bpf", ...options] });
  const { set, get, call, publish, transact, record, listen } = connect(engine);
  const runs = [
    record("job"),
    listen("state", "changed", { scope: "s" }),
    listen("durable:subscriber", "heard", { topic: "t" }),
  ];
  const job = (mark) => ({ queue: "q", function_id: "job", data: mark, messageReceiptId: mark });
  const ROUNDS = 100;
  await atOnce(ROUNDS, (n) =>
    Promise.all([
      set("s", `k${n}`, `mark-set-${n}-end`),
      get("s", `k${n}`),
      call("engine::queue::enqueue", job(`mark-job-${n}-end`)),
      publish("t", `mark-message-${n}-end`),
      transact({ enqueue: [job(`mark-relayed-${n}-end`)] }),
    ]),
  );
  await expect.poll(() => runs.map(({ length }) => length)).toEqual([2 * ROUNDS, ROUNDS, ROUNDS]);
  await engine.terminate();
  await expect
    .poll(() => readFileSync(log, "utf8"))
    .toMatch(new RegExp(`^${engine.run.child.pid} +\\+{3} exited`, "m"));
  const { syncs, ...marks } = await follow(readTrace(log));
  expect(marks).toEqual({ sent: 4 * ROUNDS, sentEarly: [] });
  expect(syncs).toBeLessThan(4 * ROUNDS);
});

test("the trace reader notices a reply ahead of its sync", async () => {
  const [path, strings] = ["/d/state.sqlite-wal", ["mark-set-1-end"]];
  const calls = [
    { name: "pwrite64", path, strings },
    { name: "sync-start", path },
    { name: "write", path: "socket:[1]", strings },
    { name: "fsync", path },
  ];
  expect((await follow(calls)).sentEarly).toEqual(strings);
});
