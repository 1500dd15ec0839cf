import { silentLogger } from "@iii-ts/core";
import { expect, test } from "vitest";
import { built, project } from "../../test-support/project.ts";
import { loadEntries } from "./entries.ts";
import { readOutline } from "./outline.ts";

async function load(config, env = {}, files = {}) {
  const warnings = [];
  const log = { ...silentLogger, warn: (_, message) => warnings.push(message) };
  const entries = await loadEntries(readOutline(config), { baseDir: project(files), env, log, unneeded: new Set() });
  return {
    names: entries.map((entry) => entry.definition.name),
    configs: entries.map((entry) => entry.config),
    warnings,
  };
}

const listeners = (...configs) => [
  ...configs.map((config) => ({ name: "iii-worker-manager", config })),
  { name: "state" },
];

test.each([null, {}, { workers: null }, { shutdown_timeout_ms: 5 }])("%j runs the default workers", async (config) => {
  expect((await load(config)).names).toEqual([
    "iii-state",
    "iii-queue",
    "iii-cron",
    "iii-workflow",
    "iii-worker-manager",
    "iii-console",
  ]);
});

test("the default console takes a free port if the listener does, and never the listener's host", async () => {
  const consoleOf = async (env) => (await load(null, env)).configs.at(-1);
  expect(await consoleOf({ III_PORT: "0" })).toEqual({ port: 0 });
  expect(await consoleOf({ III_PORT: "5000", III_HOST: "0.0.0.0", III_TOKEN: "t" })).toEqual({});
});

test("an empty list runs only the listener, and says so", async () => {
  expect(await load({ workers: [] })).toMatchObject({
    names: ["iii-worker-manager"],
    warnings: [expect.stringContaining("no state and no queue")],
  });
});

test("workers come before modules, and housekeeping entries are left out", async () => {
  const { names } = await load({
    modules: [{ class: "modules::worker::WorkerModule" }, { class: "modules::state::StateModule" }],
    workers: [{ name: "queue" }, { name: "iii-observability", config: { exporter: "memory" } }],
  });
  expect(names).toEqual(["iii-queue", "iii-worker-manager", "iii-state"]);
});

test("the token guards every listener, and the host and port go to one", async () => {
  const env = { III_HOST: "localhost", III_PORT: "2", III_TOKEN: "t" };
  const { configs, warnings } = await load({ workers: listeners({ port: 1, token: "" }, null) }, env);
  expect(configs.slice(0, 2)).toEqual([
    { port: 1, token: "t" },
    { host: "localhost", port: "2", token: "t" },
  ]);
  expect(warnings).toEqual([]);
});

test("the file wins over a variable, with a warning", async () => {
  const { configs, warnings } = await load(
    { port: 1, workers: listeners({ token: "own" }) },
    { III_PORT: "2", III_TOKEN: "t" },
  );
  expect(configs[0]).toEqual({ port: 1, token: "own" });
  expect(warnings).toEqual([expect.stringContaining("III_PORT"), expect.stringContaining("III_TOKEN")]);
});

test.each([
  [
    "builtin",
    { max_attempts: 5, backoff_ms: 7, concurrency: 2, mode: "concurrent" },
    { max_retries: 5, backoff_ms: 7, concurrency: 2, type: "standard" },
  ],
  [
    "modules::queue::RabbitMQAdapter",
    { max_attempts: 5, prefetch_count: 2, queue_mode: "fifo" },
    { max_retries: 5, concurrency: 2, type: "fifo" },
  ],
])("the topic defaults of %s become subscriber_defaults", async (name, config, defaults) => {
  const { configs } = await load({ workers: [{ name: "iii-queue", config: { adapter: { class: name, config } } }] });
  expect(configs[0]).toEqual({ adapter: { name, config: {} }, subscriber_defaults: defaults });
});

test("entries that share a block through an anchor each get its topic defaults", async () => {
  const entry = { name: "iii-queue", config: { adapter: { name: "builtin", config: { max_attempts: 5 } } } };
  const { configs } = await load({ workers: [entry, entry] });
  expect(configs[1].subscriber_defaults).toEqual({ max_retries: 5 });
});

test("iii's spellings reach a wrapped adapter of the queue worker under another name", async () => {
  const adapter = { name: "logging", config: { inner_adapter: { class: "builtin", config: { max_attempts: 5 } } } };
  const source = `import { registerWorker } from "${built("core")}";
    import { queueWorker } from "${built("queue-worker")}";
    registerWorker({ name: "my::Queue", schema: queueWorker.schema, create: queueWorker.create });`;
  const { configs } = await load(
    { imports: ["./q.mjs"], modules: [{ class: "my::Queue", config: { adapter } }] },
    {},
    { "q.mjs": source },
  );
  expect(configs[0]).toEqual({
    adapter: { name: "logging", config: { inner_adapter: { name: "builtin", config: {} } } },
    subscriber_defaults: { max_retries: 5 },
  });
});

test.each(["tcp://10.96.0.7:80", "tcp://[fd00::7]:80"])("III_PORT=%s, from Kubernetes, is not a port", async (link) => {
  expect((await load(null, { III_PORT: link })).configs).toEqual((await load(null, {})).configs);
});
