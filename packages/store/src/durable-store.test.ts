import { join } from "node:path";
import "@iii-ts/cron-worker";
import { registerWorker } from "@iii-ts/core";
import { expect, test } from "vitest";
import { recorded } from "../../../test-support/embedded-engine.ts";
import { deployment, get, migrate, onFile, queuesOn, stateOn } from "../../engine-cli/test-support/deployments.ts";
import { run } from "../../engine-cli/test-support/in-process.ts";
import { project } from "../../engine-cli/test-support/project.ts";
import { DurableStore } from "./index.ts";

let store;
let workersMade = 0;

/** The entry of a worker that only has a store. */
function worker(names = {}) {
  const name = `test::Notes${workersMade++}`;
  registerWorker({
    name,
    create(engine) {
      store = new DurableStore(engine, { worker: name, records: "notes", kind: "note", ...names });
      return { check: () => store.check(), serve: () => store.serve(), drain: (deadline) => store.drain(deadline) };
    },
  });
  return { name };
}

const commit = (keys, apply) => store.submit({ keys, apply });
const inMemory = (...more) => deployment(worker(), stateOn("memory"), queuesOn("memory"), ...more).start();

test("a record, users' state, a job and a message commit together or not at all", async () => {
  const engine = await inMemory();
  const [jobs, messages, changes] = ["job", "message", "change"].map((id) => recorded(engine, id));
  await engine.registerTrigger({ type: "durable:subscriber", function_id: "message", config: { topic: "t" } });
  await engine.registerTrigger({ type: "state", function_id: "change" });
  const keys = [store.keyOf("a"), { scope: "users", key: "k" }];
  const write = (n) => (draft) => {
    for (const key of keys) draft.put(key, String(n));
    draft.enqueue(store.queueJob({ queue: "default", function_id: "job", data: n }));
    draft.enqueue(store.message({ topic: "t", data: n }));
    if (n === 1) throw new Error("dropped");
  };
  await expect(commit(keys, write(1))).rejects.toThrow("dropped");
  await commit(keys, write(2));
  await expect.poll(() => [jobs, messages, changes]).toMatchObject([[2], [2], [{ key: "k", new_value: 2 }]]);
  expect((await store.list()[Symbol.asyncIterator]().next()).value).toMatchObject({ key: "a", value: "2" });
});

test("a job that keeps failing is a dead letter of the worker's kind, and can be redriven", async () => {
  const engine = await inMemory();
  const calls = recorded(engine, "work", () => {
    if (calls.length === 1) throw new Error("not yet");
  });
  await commit([], (draft) => draft.enqueue(store.ownJob(store.inboxOf("work"), { n: 1 })));
  await store.run("work", { max_retries: 1 });
  const inbox = { queue: "note:work", kind: "note" };
  await expect.poll(() => engine.call("engine::queue::dlq_messages", inbox)).toMatchObject([{ error: "not yet" }]);
  await engine.call("iii::queue::redrive", inbox);
  await expect.poll(() => calls).toEqual([{ n: 1 }, { n: 1 }]);
});

test("what no backend could store is refused before it reaches one", async () => {
  await inMemory();
  const [key, inbox] = [store.keyOf("a"), store.inboxOf("work")];
  expect(() => store.keyOf("a\0")).toThrow("NUL");
  expect(() => store.ownJob(inbox, 1, { runAt: new Date() })).toThrow("runAt");
  expect(() => store.run("work", { retries: 1 })).toThrow("retries");
  await expect(commit([key], (draft) => draft.put(key, { n: 1 }))).rejects.toThrow("JSON text");
});

test("a record with a lifetime is removed from the backend", async () => {
  const engine = await inMemory();
  const key = store.keyOf("a");
  await commit([key], (draft) => draft.put(key, "1", draft.now + 5));
  await expect.poll(() => engine.backends[0].adapter.listGroups()).not.toContain(key.scope);
});

test.each(["elsewhere", "__iii__/triggers"])("the scope %s cannot commit with the records", async (scope) => {
  const engine = await inMemory(stateOn("memory", { scopes: ["elsewhere"] }));
  const key = { scope, key: "k" };
  await expect(commit([key], (draft) => draft.put(key, "1"))).rejects.toMatchObject({ code: "UNSUPPORTED" });
  expect(await get(engine, "elsewhere", "k")).toBeUndefined();
});

test.each([
  [{ records: "epochs" }, "and iii-state use one name"],
  [{ records: "schedules" }, "and iii-cron use one name"],
  [{ kind: "state" }, "and iii-state use one name"],
  [{ kind: "topic" }, "and the engine use one name"],
  [{ records: "outbox" }, "and the engine use one name"],
  [{ kind: "a:b" }, "lower-case letters"],
])("a config is refused for a worker that declares %o", async (names, problem) => {
  await expect(deployment(stateOn("memory"), { name: "iii-cron" }, worker(names)).start()).rejects.toThrow(problem);
});

test("records stay in their entry when another is listed first, and iii move joins the records of two", async () => {
  const [notes, first, second] = [worker(), onFile(), onFile()];
  const put = (id) => () => commit([store.keyOf(id)], (draft) => draft.put(store.keyOf(id), "1"));
  const has = (id) => commit([store.keyOf(id)], (draft) => draft.get(store.keyOf(id)) !== undefined);
  await deployment(notes, stateOn(second)).during(put("b"));
  const both = deployment(notes, stateOn(first, { scopes: ["new"] }), stateOn(second));
  expect(await both.during(() => has("b"))).toMatchObject({ value: true });

  await deployment(notes, stateOn(first)).during(put("a"));
  await expect(both.start()).rejects.toMatchObject({ code: "DATA_ELSEWHERE" });
  expect(await run(["move", "--config", both.config])).toMatchObject({ code: 0 });
  expect(await both.during(() => Promise.all([has("a"), has("b")]))).toMatchObject([{ value: true }, { value: true }]);
});

test("iii move asks which of two records with one key to keep", async () => {
  const [notes, first, second] = [worker(), onFile(), onFile()];
  const put = (value) => () => commit([store.keyOf("a")], (draft) => draft.put(store.keyOf("a"), value));
  await deployment(notes, stateOn(first)).during(put("1"));
  await deployment(notes, stateOn(second)).during(put("2"));
  const { config } = deployment(notes, stateOn(first, { scopes: ["new"] }), stateOn(second));
  expect(await run(["move", "--config", config])).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("--prefer"),
  });
});

test("timers without a record stay in use when a migration adds an entry before theirs", async () => {
  const [notes, file] = [worker(), onFile()];
  const from = deployment(notes, stateOn(file));
  await from.during(() => commit([], (draft) => draft.enqueue(store.ownJob(store.inboxOf("work"), 1))));
  const to = deployment(notes, stateOn(onFile(), { scopes: ["new"] }), stateOn(file));
  expect(await migrate(from, to)).toMatchObject({ code: 0 });
  const calls = recorded(await to.start(), "work");
  await store.run("work");
  await expect.poll(() => calls).toEqual([1]);
});

test("a migration does not leave behind the backend of a worker that declares no layout", async () => {
  const own = onFile();
  registerWorker({
    name: "test::OwnBackend",
    async create(engine) {
      const open = await engine.prepareBackend("state", own);
      let backend;
      return {
        async start() {
          backend = await open();
        },
        stop: () => backend?.adapter.destroy(),
      };
    },
  });
  const from = deployment(stateOn(onFile()), { name: "test::OwnBackend" });
  await from.during((engine) => engine.call("state::set", { scope: "s", key: "k", value: 1 }));
  const migrateTo = (...workers) => run(["migrate", "--from", from.config, "--to", deployment(...workers).config]);
  expect(await migrateTo(stateOn(onFile()))).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("Keep that one"),
  });
  const next = onFile(join(project({ "data/state.sqlite.start-empty": "" }), "data"));
  expect(await migrateTo(stateOn(next), { name: "test::OwnBackend" })).toMatchObject({ code: 0 });
});
