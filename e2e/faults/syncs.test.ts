import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../test-support/programs.ts";
import { connect } from "../support/clients.ts";
import { engineForTest, folderForTest } from "../support/processes.ts";
import { atOnce } from "../support/steps.ts";

const strace = process.platform === "linux" && findProgram("strace", "apt-get install strace");
const MARK = /mark-[a-z]+-\d+-end/g;

/** Follows each mark through the engine's system calls: into a write-ahead log, past a sync of it, and out of a socket. */
function follow(trace) {
  const unsynced = new Map();
  const [durable, sent, sentEarly] = [new Set(), new Set(), new Set()];
  let syncs = 0;
  for (const line of trace.split("\n")) {
    const [, call, file] = /^(\w+)\(\d+<([^>]+)>/.exec(line) ?? [];
    const marks = line.match(MARK) ?? [];
    if (call === "pwrite64" && file.endsWith("-wal")) unsynced.set(file, [...(unsynced.get(file) ?? []), ...marks]);
    else if (/sync$/.test(call) && line.endsWith("= 0") && unsynced.has(file)) {
      syncs++;
      for (const mark of unsynced.get(file)) durable.add(mark);
      unsynced.delete(file);
    } else if (file?.startsWith("socket:")) for (const mark of marks) (durable.has(mark) ? sent : sentEarly).add(mark);
  }
  return { sent: sent.size, sentEarly: [...sentEarly], syncs };
}

test.runIf(strace)("no reply, read, event or job leaves before its sync returns, and syncs are shared", async () => {
  const log = join(folderForTest(), "trace");
  const calls = "trace=pwrite64,fsync,fdatasync,write,writev,sendmsg,sendto";
  const engine = await engineForTest({ through: [strace, "-D", "-y", "-s", "8192", "-e", calls, "-o", log] });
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
  await expect.poll(() => readFileSync(log, "utf8")).toMatch(/\+\+\+ exited/);
  const { syncs, ...marks } = follow(readFileSync(log, "utf8"));
  expect(marks).toEqual({ sent: 4 * ROUNDS, sentEarly: [] });
  expect(syncs).toBeLessThan(4 * ROUNDS);
});

test("the trace reader notices a reply ahead of its sync", () => {
  const lines = [
    'pwrite64(5</d/state.sqlite-wal>, "mark-set-1-end") = 9',
    'write(6<socket:[1]>, "mark-set-1-end") = 9',
    "fsync(5</d/state.sqlite-wal>) = 0",
  ];
  expect(follow(lines.join("\n")).sentEarly).toEqual(["mark-set-1-end"]);
});
