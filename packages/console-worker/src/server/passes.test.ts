import "@iii-ts/adapter-file";
import "@iii-ts/adapter-redis";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemClock } from "@iii-ts/protocol";
import { expect, onTestFinished, test } from "vitest";
import { hasRedis } from "../../../../test-support/redis.ts";
import { ownRedis, proxyTo } from "../../../../test-support/redis-adapters.ts";
import "../../../../test-support/limited-adapters.ts";
import { consoleEngine } from "../../test-support/console-engine.ts";

async function guarded(adapter, { token = "sesame", clock = systemClock } = {}) {
  const { url, engine } = await consoleEngine({ state: { adapter }, listener: { token }, clock });
  const post = (name, headers) =>
    fetch(`${url}/api/${name}`, {
      method: "POST",
      body: "{}",
      headers: { "Content-Type": "application/json", ...headers },
    });
  return {
    engine,
    signIn: async () => (await (await post("pass", { Authorization: `Bearer ${token}` })).json()).result,
    signOut: async (pass) => (await post("sign_out", { "Console-Pass": pass })).status,
    use: async (pass) => (await post("workers", { "Console-Pass": pass })).status,
  };
}

test.each(["memory", "limited"])("on %s, a pass ends when it is signed out, or after 12 hours", async (adapter) => {
  let ahead = 0;
  const { signIn, signOut, use } = await guarded(adapter, { clock: { ...systemClock, now: () => Date.now() + ahead } });
  const [kept, ended] = [await signIn(), await signIn()];
  await signOut(ended);
  ahead = 11 * 3_600_000;
  expect([await use(kept), await use(ended)]).toEqual([200, 401]);
  ahead = 12 * 3_600_000 + 1;
  expect(await use(kept)).toBe(401);
});

test("a pass outlasts a restart, and so does a sign-out. A new token ends every pass", async () => {
  const file_path = mkdtempSync(join(tmpdir(), "iii-console-"));
  onTestFinished(() => rmSync(file_path, { recursive: true, force: true }));
  const adapter = { name: "file", config: { file_path } };
  const first = await guarded(adapter);
  const [kept, ended] = [await first.signIn(), await first.signIn()];
  await first.signOut(ended);
  await first.engine.shutdown();
  const second = await guarded(adapter);
  expect([await second.use(kept), await second.use(ended)]).toEqual([200, 401]);
  await second.engine.shutdown();
  expect(await (await guarded(adapter, { token: "changed" })).use(kept)).toBe(401);
});

test.skipIf(!hasRedis)("a sign-out holds on every engine, also on one that is cut off from the store", async () => {
  const redis = await ownRedis();
  const proxy = await proxyTo(redis);
  const [a, b] = await Promise.all(
    [redis, proxy].map(({ url }) => guarded({ name: "redis", config: { redis_url: url } })),
  );
  const pass = await b.signIn();
  expect([await a.use(pass), await b.use(pass)]).toEqual([200, 200]);
  expect(await redis.cli("keys", "*")).not.toContain(pass);

  const release = proxy.stall();
  expect(await a.signOut(pass)).toBe(200);
  const [used, signedOut, local] = await Promise.all([b.use(pass), b.signOut(pass), b.signIn()]);
  expect([await a.use(pass), used, signedOut]).toEqual([401, 503, 503]);
  expect([await a.use(local), await b.use(local)]).toEqual([401, 200]);
  release();
  await expect.poll(() => b.use(pass)).toBe(401);
  await b.signOut(local);
  expect(await b.use(local)).toBe(401);
});
