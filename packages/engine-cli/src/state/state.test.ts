import { expect, test } from "vitest";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { run } from "../../test-support/in-process.ts";
import { iii } from "../../test-support/project.ts";
import { cli, servedEngine, values } from "../../test-support/served-engine.ts";

test.each([
  ["true", true],
  ["true --text", "true"],
  ["007 --text", "007"],
  ["-5", -5],
  ["null", null],
  ['{"id":18446744073709551615}', { id: 18446744073709551615n }],
])("set %s stores %o", async (words, value) => {
  await servedEngine();
  expect((await cli(`state set s k ${words}`)).code).toBe(0);
  expect(await values("state get s k")).toEqual([{ scope: "s", key: "k", value, version: expect.any(String) }]);
});

test.each([
  ["007", /not valid JSON.*--text/],
  ['{"password":hunter2}', /^(?!.*hunter2).*not valid JSON/],
  ["1e999", /not finite/],
  ["1 --ttl 60", /with its unit/],
  ["1 --ttl -5s", /with its unit/],
  ["1 --if-absent --if-version v", /cannot be used with/],
  ["1 2", /too many arguments/],
])("set %s is a usage error, and stores nothing", async (words, message) => {
  const { get } = await servedEngine();
  expect(await cli(`state set s k ${words}`)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(await get("s", "k")).toBeUndefined();
});

test("text goes through standard input and output unchanged, but reaches a terminal escaped", async () => {
  await servedEngine();
  const input = "007\u001b[2J\n";
  await cli("state set s k - --text", { input });
  expect((await cli("state get s k --text")).stdout).toBe(input);
  expect((await cli("state get s k --text", { columns: 80 })).stdout).toBe("007\\u001b[2J\n\n");
  expect((await cli("state set s k - --text", { input: Buffer.from([0xff]) })).code).toBe(2);
  expect((await cli("state set s k -", { input: "" })).code).toBe(2);
});

test("a write can have a lifetime, and be guarded by version", async () => {
  const { get } = await servedEngine();
  const before = Date.now();
  await cli("state set s k 1 --ttl 2h --if-absent");
  const [{ version, expires_at }] = await values("state get s k");
  expect(expires_at).toBeGreaterThanOrEqual(before + 7_200_000);
  expect(await cli("state set s k 2 --if-absent")).toMatchObject({ code: 4, stderr: expect.stringMatching("exists") });
  expect((await cli(`state set s k 3 --if-version ${version}`)).code).toBe(0);
  expect((await cli(`state set s k 4 --if-version ${version}`)).code).toBe(4);
  expect((await cli(`state delete s k --yes --if-version ${version}`)).code).toBe(4);
  expect(await get("s", "k")).toBe(3);
});

test("a write that gets no answer has an unknown outcome", async () => {
  const { url, engine } = await listeningEngine();
  engine.registerFunction("state::set", () => new Promise(() => void engine.shutdown()));
  expect(await cli(`state set s k 1 --url ${url}`)).toMatchObject({ code: 7, stdout: "" });
});

test("delete needs a yes, and a missing key is not found", async () => {
  const { set, get } = await servedEngine();
  await set("s", "k", null);
  expect(await cli("state delete s k")).toMatchObject({ code: 4, stderr: expect.stringMatching(/4 bytes.*--yes/) });
  expect(await get("s", "k")).toBe(null);
  expect((await cli("state delete s k", { input: "y\n", columns: 80 })).code).toBe(0);
  for (const line of ["state get s k", "state delete s k --yes"]) expect((await cli(line)).code).toBe(3);
});

test.each(["memory", "limited"])("list crosses pages, and get works, on %s", async (adapter) => {
  const { set } = await servedEngine(adapter);
  const keys = Array.from({ length: 1100 }, (_, index) => `k${1000 + index}`);
  await Promise.all([...keys.map((key) => set("s", key, key)), set("s", "a\nb", [1]), set("t", "k", 1)]);
  expect((await values("state list s --prefix k")).map(({ value }) => value)).toEqual(keys);
  expect((await cli("state list s --limit 2")).stdout).toBe('KEY    VALUE\na\\nb   [1]\nk1000  "k1000"\n');
  expect(await values("state list")).toEqual([{ scope: "s" }, { scope: "t" }]);
  expect(await cli("state list none")).toEqual({ code: 0, stdout: "", stderr: 'The scope "none" has no key.\n' });
  expect((await cli("state get t k")).stdout).toBe("1\n");
});

test("the real command ends quietly when its pipe closes", async () => {
  const { set, url } = await servedEngine();
  await Promise.all(Array.from({ length: 20 }, (_, index) => set("s", `${index}`, "x".repeat(100_000))));
  const { child, ended } = iii(["state", "list", "s", "--url", url]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

async function watching(words) {
  const output = { stdout: "", stderr: "" };
  const ended = run(["state", "watch", ...words], { output });
  await expect.poll(() => output.stderr).toMatch("Watching");
  return { ended };
}

test.each(["memory", "limited"])("watch prints each change to its keys on %s", async (adapter) => {
  const { set, call } = await servedEngine(adapter);
  const { ended } = await watching(["s", "--prefix", "a", "--limit", "3"]);
  await Promise.all([
    set("s", "b", 0),
    set("s", "a", 1),
    set("s", "a", 2),
    call("state::delete", { scope: "s", key: "a" }),
  ]);
  const { code, stdout } = await ended;
  expect([code, stdout.replaceAll(/^\S+ +/gm, "")]).toEqual([0, "created  a  1\nupdated  a  2\ndeleted  a\n"]);
});

test("watch fails rather than miss changes", async () => {
  const { engine } = await servedEngine();
  expect((await cli("state watch __iii__/x")).code).toBe(4);
  const { ended } = await watching(["s"]);
  await engine.shutdown();
  expect((await ended).code).toBe(5);
});

test("a write that is repeated with its idempotency key changes nothing", async () => {
  const { get, set } = await servedEngine();
  const line = "state set users ada 1 --if-absent --idempotency-key signup";
  expect(await values(line)).toMatchObject([{ new_value: 1, replayed: false }]);
  await set("users", "ada", 2);
  expect(await cli(line)).toMatchObject({ code: 0, stdout: expect.stringContaining("was stored before") });
  expect(await get("users", "ada")).toBe(2);
});
