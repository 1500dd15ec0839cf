import { expect, onTestFinished, test, vi } from "vitest";
import { listeningEngine } from "../../../test-support/listening-engine.ts";
import { rawClient, upgradeStatus } from "../test-support/raw-client.ts";

const peersOf = (engine) => [...engine.sessions.values()].map(({ peer }) => peer);
const LINKED = { headers: { "iii-link": "key" }, autoPong: false };
const LIFELINE = { headers: { "iii-lifeline": "key" } };

test("max_silence_ms spares a silent client, unless it is one that has a lifeline", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const { engine, url } = await listeningEngine({ max_silence_ms: 120_000 });
  await rawClient(url, { autoPong: false });
  await rawClient(url, LINKED);
  const peers = peersOf(engine);
  const statusesAfter = (ms) => vi.advanceTimersByTime(ms) && peers.map(({ status }) => status);
  expect([30_000, 80_000, 10_000].map(statusesAfter)).toEqual([
    ["live", "lost"],
    ["live", "lost"],
    ["lost", "lost"],
  ]);
});

test("a lifeline needs the token and a known link, and ends when the link answers a ping", async () => {
  const { engine, url } = await listeningEngine({ token: "hush" });
  const withToken = `${url}/?token=hush`;
  expect(await upgradeStatus(withToken, LIFELINE.headers)).toBe(404);
  const link = await rawClient(withToken, LINKED);
  expect(await upgradeStatus(url, LIFELINE.headers)).toBe(401);
  const lifeline = await rawClient(withToken, LIFELINE);
  expect(peersOf(engine)).toMatchObject([{ isBlocked: true }]);
  link.socket.pong();
  await lifeline.closed;
  await expect.poll(() => peersOf(engine)).toMatchObject([{ isBlocked: false }]);
});
