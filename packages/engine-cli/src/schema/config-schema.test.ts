import { readdirSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { configSchema } from "./config-schema.ts";

const root = new URL("../../../../", import.meta.url);
const packages = readdirSync(new URL("packages", root)).filter((name) => /^adapter-(?!testkit)|worker/.test(name));
for (const name of packages) await import(`../../../${name}/src/index.ts`);

const text = `${JSON.stringify(configSchema(), null, 2)}\n`;
const schema = JSON.parse(text);
const validate = new Ajv({ strictTypes: false }).compile(schema);
const isValid = (yaml) => validate(parse(yaml, { merge: true }));
const worker = (name, config) => `workers: [{ name: "${name}", config: { ${config} } }]`;
const adapter = (owner, name, config) => worker(owner, `adapter: { name: "${name}", config: { ${config} } }`);

test("the committed schema is current (if not, run: npm run schema)", async () => {
  await expect(text).toMatchFileSnapshot("../../config.schema.json");
});

test("every setting has a description (if not, add .describe() to its zod schema)", () => {
  const undescribed = [];
  JSON.parse(text, (_, block) => {
    const keys = block?.additionalProperties === false ? Object.entries(block.properties) : [];
    undescribed.push(...keys.filter(([, key]) => !key.description && !key.$ref).map(([name]) => name));
    return block;
  });
  expect(undescribed).toEqual([]);
});

test("the manual's and the examples' configs are valid", () => {
  const read = (path) => readFileSync(new URL(path, root), "utf8");
  const pages = readdirSync(new URL("docs", root), { recursive: true }).filter((name) => name.endsWith(".md"));
  const samples = [
    ...pages.flatMap((page) => [...read(`docs/${page}`).matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml)),
    ...Object.values(
      import.meta.glob("../../../../examples/*/config.yaml", { query: "?raw", import: "default", eager: true }),
    ),
  ].filter((yaml) => /^(workers|modules):/m.test(yaml));
  expect(samples.length).toBeGreaterThan(8);
  expect(samples.filter((yaml) => !isValid(yaml))).toEqual([]);
});

test.each([
  "",
  "workers:\n  - name: iii-state\n    config:\n",
  `workers:\n  - name: iii-worker-manager\n    config:\n      port: \${PORT:80}\n      auth: \${AUTH}\n      token:\n`,
  worker("iii-worker-manager", 'port: "8080"'),
  worker("iii-queue", "queue_configs: { mail: { poll_interval_ms: 100 } }"),
  worker("iii-state", `scopes: "\${SCOPES}", offline_retention: 7d, save_interval_ms: 5, adapter: memory`),
  worker("iii-queue", "queue_configs: { plain: null, mail: { rate_limit: { max: 1, per_ms: 10 } } }"),
  worker("iii-cron", "adapter: { name: kv }"),
  worker("iii-observability", "anything: 1"),
  worker("my::Worker", "anything: 1"),
  adapter("iii-state", "@acme/iii-adapter-pg", "anything: 1"),
  adapter("iii-state", "redis", `tls: true, cluster: true, redis_url: "redis://\${HOST}"`),
  adapter("queue", "builtin", "store_method: in_memory, max_attempts: 5, poll_interval_ms: 1"),
  adapter("iii-queue", "rabbitmq", "amqp_url: amqp://mq, prefetch_count: 5"),
  'port: 1\nmodules: [{ class: "modules::state::StateModule", config: { adapter: { class: "modules::state::adapters::KvStore" } } }]',
])("it accepts %j", (yaml) => {
  expect(isValid(yaml) || validate.errors).toBe(true);
});

test.each([
  "worker: []",
  "workers: [{ config: {} }]",
  worker("iii-worker-manager", "port: 70000"),
  worker("iii-worker-manager", "port: eighty"),
  worker("state", "scope: [a]"),
  worker("iii-queue", "queue_configs: { mail: { type: lifo } }"),
  worker("iii-queue", "queue_configs: { mail: { rate_limit: { max: 1 } } }"),
  adapter("iii-state", "memory", "file_path: ./data"),
  adapter("iii-state", "kv", "max_attempts: 5"),
  adapter("iii-state", "redis", "sentinel: { name: main }"),
  adapter("iii-queue", "modules::queue::RedisAdapter", "redis_uri: redis://a"),
  adapter("iii-state", "bridge", "timeout_ms: 0"),
])("it refuses %j", (yaml) => {
  expect(isValid(yaml)).toBe(false);
});
