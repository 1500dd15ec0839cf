import { expect, onTestFinished, test, vi } from "vitest";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { reservePort } from "../../../../test-support/ports.ts";
import { connect, silentServer } from "../../test-support/clients.ts";

const downUrl = async () => `ws://127.0.0.1:${await reservePort()}`;
/** Longer than a test may run, so only the first round of attempts counts. */
const ONE_ROUND = { reconnectionConfig: { initialDelayMs: 600_000, maxRetries: 0 } };

test("clients spread over the engines that III_URL lists", async () => {
  const token = "a,b";
  const engines = await Promise.all([listeningEngine({ token }), listeningEngine({ token })]);
  vi.stubEnv("III_URL", engines.map(({ url }) => `${url}?token=${token}`).join());
  onTestFinished(() => vi.unstubAllEnvs());
  await Promise.all(Array.from({ length: 40 }, () => connect(undefined).synced()));
  for (const { engine } of engines) expect(engine.sessions.size).toBeGreaterThan(0);
});

test("one round skips the engines that are down, silent or refusing, and reports none of them", async () => {
  const [good, refusing] = await Promise.all([listeningEngine(), listeningEngine({ token: "other" })]);
  const urls = [await downUrl(), await silentServer(), refusing.url, good.url];
  const clients = Array.from({ length: 12 }, () => connect(urls, ONE_ROUND));
  await Promise.all(clients.map(({ call }) => call("echo", 1, { timeoutMs: 9000 })));
  expect(clients.flatMap(({ errors }) => errors)).toEqual([]);
  await expect.poll(() => good.engine.sessions.size).toBe(12);
});

test("an outage of all of them is reported once, and names each", async () => {
  const urls = [await downUrl(), await downUrl()];
  const { errors } = connect(urls, ONE_ROUND);
  await expect.poll(() => errors.map(({ code }) => code)).toEqual(["ENGINE_UNREACHABLE"]);
  for (const url of urls) expect(errors[0].message).toContain(url);
});

test("a bad list is refused at once", () => {
  expect(() => connect(["ws://127.0.0.1:1", "127.0.0.1:2"])).toThrow(/INVALID_ARGUMENT.*Number 2 in the list/);
});
