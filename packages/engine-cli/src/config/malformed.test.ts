import { silentLogger } from "@iii-ts/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../../test-support/project.ts";
import { Failure } from "../failure.ts";
import { loadConfig } from "./load.ts";

const SOUND = `shutdown_timeout_ms: 500
workers:
  - name: iii-worker-manager
    config: { host: 127.0.0.1, port: "\${PORT:0}", allowed_origins: [https://example.com] }
  - class: modules::state::StateModule
    config:
      scopes: [users, "cache:*"]
      offline_retention: 2d
      adapter: { name: kv, config: { store_method: file_based, file_path: ./data } }
  - name: iii-queue
    config:
      adapter: { name: builtin, config: { max_attempts: 2, mode: fifo } }
      queue_configs:
        mail: { max_retries: 5, rate_limit: { max: 1, per_ms: 10 } }
        pay: { type: fifo, message_group_field: account }
  - name: iii-cron
`;

const TOKENS = SOUND.match(/[\w./*$-]+|\s+|./g);
const ODD = [
  "",
  "null",
  "[]",
  "{}",
  "-1",
  "1e999",
  ".nan",
  "true",
  "__proto__",
  "toString",
  "{ toString: 0 }",
  "*nowhere",
  "&a [*a]",
  "!!binary aGk=",
  "!!set {a}",
  "? [a]",
  "\t",
  "\n",
  ": ",
  '"',
  "#",
  "${",
  "\0",
  "9".repeat(30),
];

const damaged = fc
  .array(fc.tuple(fc.nat(TOKENS.length - 1), fc.constantFrom(...ODD, ...ODD, ...new Set(TOKENS))), {
    minLength: 1,
    maxLength: 2,
  })
  .map((edits) => edits.reduce((tokens, [at, text]) => tokens.with(at, text), TOKENS).join(""));

async function check(text) {
  await (await loadConfig({}, { cwd: project({ "config.yaml": text }), env: {}, log: silentLogger })).check();
}

test("a damaged config is accepted, or refused with its file and line", async () => {
  await check(SOUND);
  const isExplained = fc.asyncProperty(damaged, (text) =>
    check(text).catch((error) => {
      expect(error).toBeInstanceOf(Failure);
      expect(error.message).toMatch(/config\.yaml(:\d+| .*UTF-8)/);
    }),
  );
  await fc.assert(isExplained, { seed: 1, numRuns: 600, endOnFailure: true });
});
