import { existsSync } from "node:fs";
import { join } from "node:path";
import { silentLogger } from "@iii-ts/core";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../../test-support/project.ts";
import { loadConfig } from "./load.ts";

async function start(files, choice = {}) {
  const cwd = project(files);
  const notices = [];
  const log = { ...silentLogger, info: (fields) => notices.push(fields) };
  const engine = await (await loadConfig(choice, { cwd, env: { III_PORT: "0" }, log })).build();
  onTestFinished(() => engine.shutdown());
  return { cwd, notices, adapters: engine.backends.map(({ name }) => name) };
}

async function check(text, env = {}) {
  await (await loadConfig({}, { cwd: project({ "config.yaml": text }), env, log: silentLogger })).check();
}

const worker = (name, ...lines) =>
  `workers:\n  - name: ${name}\n    config:\n${lines.map((line) => `      ${line}\n`).join("")}`;

test.each([
  ["kv", "file"],
  ["file_based", "file"],
  ["in_memory", "memory"],
  ["{ name: kv, config: null }", "file"],
  ["{ name: kv, config: { store_method: in_memory } }", "memory"],
  ["{ class: modules::state::adapters::KvStore, config: { store_method: file_based } }", "file"],
])("adapter %s is %s", async (adapter, name) => {
  expect((await start({ "config.yaml": worker("iii-state", `adapter: ${adapter}`) })).adapters).toEqual([name]);
});

test("config.yml is read, with a byte-order mark and CRLF", async () => {
  const text = `\uFEFF${worker("iii-queue", "adapter: memory").replaceAll("\n", "\r\n")}`;
  expect((await start({ "config.yml": text })).adapters).toEqual(["memory"]);
});

test("paths start from the config's folder", async () => {
  const text = worker("iii-state", "adapter: { name: kv, config: { file_path: ./store } }");
  const { cwd } = await start({ "deploy/a.yaml": text }, { config: "deploy/a.yaml" });
  expect([existsSync(join(cwd, "deploy/store")), existsSync(join(cwd, "store"))]).toEqual([true, false]);
});

test("everything that only iii needs gets one notice", async () => {
  const queue = worker("iii-queue", "adapter: { name: in_memory, config: { poll_interval_ms: 5, file_path: x } }");
  const state = "  - { name: iii-state, config: { adapter: memory, save_interval_ms: 100 } }\n";
  const { notices } = await start({ "config.yaml": `${queue}${state}  - name: iii-telemetry\n` });
  expect(notices.filter(({ skipped }) => skipped)).toEqual([
    { skipped: ["save_interval_ms", "iii-telemetry", "poll_interval_ms", "file_path"] },
  ]);
});

test.each([
  ["{ name: kv }", "file"],
  ["{ name: memory }", "memory"],
])("a cron entry with the adapter %s and no state worker gets one on %s", async (adapter, name) => {
  expect((await start({ "config.yaml": worker("iii-cron", `adapter: ${adapter}`) })).adapters).toEqual([name]);
});

test("a cron entry may repeat the state worker's shared adapter", async () => {
  const cron = "modules: [{ name: iii-cron, config: { adapter: { class: modules::cron::RedisCronAdapter } } }]";
  await expect(check(worker("iii-state", "adapter: redis") + cron)).resolves.toBeUndefined();
});

test("a cron adapter that state does not use gets a state entry of its own", async () => {
  const config = `${worker("iii-cron", "adapter: file")}  - { name: iii-state, config: { adapter: memory } }`;
  expect((await start({ "config.yaml": config })).adapters).toEqual(["memory", "file"]);
});

test("an entry whose settings iii has moved out of the file does not start on the defaults", async () => {
  const moved = { "config/iii-state.yaml": "" };
  await expect(start({ ...moved, "config.yaml": "workers: [{ name: iii-state }]" })).rejects.toThrow(
    /:1: workers\[0\]: iii has moved .*config\/iii-state\.yaml/,
  );
  await start({ ...moved, "config.yaml": "workers: [{ name: iii-state, config: {} }]" });
});

test("iii's cron entry runs without its local locks", async () => {
  const cron =
    "modules: [{ class: modules::cron::CronModule, config: { adapter: { class: modules::cron::KvCronAdapter } } }]";
  const { notices } = await start({ "config.yaml": worker("state", "adapter: memory") + cron });
  expect(notices).toContainEqual({ skipped: ["iii-cron's adapter"] });
});

test.each([
  [
    `${worker("iii-cron", "adapter: { name: redis, config: { redis_url: 7 } }")}  - name: iii-state\n`,
    /:4: workers\[0\]\.config\.adapter.*: Expected redis:/,
  ],
  ["\nworker: []", /:2: worker: Unknown key\. Allowed keys: workers, /],
  ["workers:\n  iii-state: {}", /:1: workers: Expected a list/],
  ["workers:\n  - name: iii-state\n    image: x", /:3: workers\[0\]\.image: Unknown key/],
  [
    "modules:\n  - class: modules::bridge_client::BridgeClientModule",
    /:2: modules\[0\]\.class: There is no worker .* iii-state/,
  ],
  [
    "workers: [{ name: iii-telemetry }]\nmodules:\n  - class: state\n    config: { x: 1 }",
    /:4: modules\[0\]\.config\.x: /,
  ],
  ["\nport: http", /:2: port: Expected a whole number/],
  [`${worker("iii-worker-manager", "port: 1")}port: 2`, /:5: port: .* another port/],
  [worker("iii-worker-manager", "rbac: {}"), /:4: workers\[0\]\.config\.rbac: /],
  [worker("iii-worker-manager", "{ token:hunter2 }"), /:4: (?!.*hunter2).*space after each colon/],
  [worker("iii-worker-manager", "{ token: a,hunter2 }"), /:4: (?!.*hunter2).*quotes around commas/],
  [worker("iii-worker-manager", "{ token:hunter2 port: 1 }"), /:4: workers\[0\]\.config\.token:…: Unknown key/],
  [worker("iii-worker-manager", "rbac:"), /:4: workers\[0\]\.config\.rbac: Unknown key/],
  ["```yaml\nworkers: []\n```", /:1: .*Markdown fence/],
  ["port:\u00A01\nworkers: []", /:1: .*non-breaking/],
  ["workers:\n\u00A0\u00A0- name: state", /:2: .*non-breaking/],
  [worker("state", "adapter: “memory”"), /:4: .*curly quotes/],
  [worker("state", "adapter:", "  class: my::Nope"), /:5: .*adapter\.class: There is no state adapter "my::Nope"/],
  [
    worker("state", "adapter:", "  name: kv", "  config: { store_method: file }"),
    /:6: .*store_method: Expected file_based/,
  ],
  [worker("state", "adapter: { name: in_memory, config: { store_method: file_based } }"), /:4: .*contradicts/],
  [worker("state", "adapter: { name: kv, config: { store_metod: in_memory } }"), /:4: .*store_metod: .* store_method/],
  [
    worker("queue", "adapter:", "  name: builtin", "  config:", "    max_attempts: many"),
    /:7: .*config\.max_attempts: Expected/,
  ],
  [worker("queue", "adapter: { name: builtin, config: { mode: lifo } }"), /:4: .*mode: Expected concurrent/],
  [
    worker("queue", "subscriber_defaults: { max_retries: 1 }", "adapter: { name: kv, config: { max_attempts: 2 } }"),
    /:5: .*Keep one/,
  ],
])("%j is refused at the line that was written", async (text, message) => {
  await expect(check(text)).rejects.toThrow(new RegExp(`^config\\.yaml(?=${message.source})`));
});

test("a bad variable is blamed, not the file", async () => {
  await expect(check("", { III_PORT: "tcp://x" })).rejects.toThrow(/^III_PORT: Expected a whole number/);
});

test("a token that nobody would be asked for stops the start", async () => {
  const attempt = check(worker("iii-worker-manager", "auth: none"), { III_TOKEN: "t" });
  await expect(attempt).rejects.toThrow(/:4: .*auth: III_TOKEN is set/);
});

test("a file that cannot be read is named", async () => {
  await expect(start({}, { config: "prod.yaml" })).rejects.toThrow("prod.yaml: There is no such file.");
  await expect(check(Buffer.from("\uFEFFworkers: []", "utf16le"))).rejects.toThrow("Save it as UTF-8");
});
