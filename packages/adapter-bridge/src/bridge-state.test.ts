import { openMemoryState } from "@iii-ts/adapter-memory";
import { describeStateAdapter } from "@iii-ts/adapter-testkit";
import { notApplied, outcomeUnknown, registerAdapter } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { buildEngine, engineWith, recorded } from "../../../test-support/embedded-engine.ts";
import { reservePort } from "../../../test-support/ports.ts";
import { startProxy } from "../../../test-support/tcp-proxy.ts";
import "./index.ts";

const KEY = { scope: "s", key: "k" };
const bridgeTo = (port, config = {}) => ({
  name: "bridge",
  config: { bridge_url: `ws://127.0.0.1:${port}`, ...config },
});
const portOf = (engine) => Number(new URL(engine.addresses[0]).port);
const serving = (adapter, listener = {}, state = {}) => ({
  "iii-state": { adapter, ...state },
  "iii-worker-manager": { port: 0, ...listener },
});

registerAdapter({
  kind: "state",
  name: "plain",
  create: (engine) => ({ ...openMemoryState(engine), transactional: undefined }),
});

describe.each(["memory", "plain"])("to an engine on the %s adapter", (adapter) => {
  const remotes = new Map();
  afterAll(() => Promise.all([...remotes.values()].map((remote) => remote.shutdown())));
  async function address({ namespace }) {
    if (!remotes.has(namespace)) remotes.set(namespace, await buildEngine(serving(adapter)));
    return { host: "127.0.0.1", port: portOf(remotes.get(namespace)) };
  }
  describeStateAdapter("bridge", {
    capabilities: ["durable", "shared"],
    // What a failing link does to the bridge is the same whatever is behind it, and takes long to see.
    address: adapter === "memory" ? address : undefined,
    async open(context) {
      const { port } = context.address ?? (await address(context));
      return context.engine.openAdapter("state", bridgeTo(port));
    },
  });
});

async function pair(adapter = "memory", state = {}) {
  const remote = await engineWith(serving(adapter, {}, state));
  const proxy = await startProxy(portOf(remote));
  onTestFinished(() => proxy.close());
  return { remote, proxy, local: await engineWith(serving(bridgeTo(proxy.port))) };
}

it("fires triggers on both engines, telling a stored null from a missing key", async () => {
  const { remote, local } = await pair();
  const heard = [remote, local].map((engine) => recorded(engine, "watch"));
  for (const engine of [remote, local]) await engine.registerTrigger({ type: "state", function_id: "watch" });
  await local.call("state::set", { ...KEY, value: null });
  await local.call("state::set", { ...KEY, value: 2n ** 63n - 1n });
  expect(await remote.call("state::get", KEY)).toBe(2n ** 63n - 1n);
  await local.call("state::delete", KEY);
  const types = ["state:created", "state:updated", "state:deleted"];
  await expect.poll(() => heard.map((events) => events.map((event) => event.event_type))).toEqual([types, types]);
});

it("lists a scope that is larger than one message", async () => {
  const { remote, local } = await pair();
  const keys = ["a", "b", "c", "d", "e"];
  for (const key of keys) await remote.call("state::set", { scope: "s", key, value: "x".repeat(7 * MIB) });
  await expect(remote.call("state::list", { scope: KEY.scope })).rejects.toMatchObject({ code: "MESSAGE_TOO_LARGE" });
  expect(await local.call("state::list_keys", { scope: KEY.scope })).toEqual({ keys });
});

describe("a failed write", () => {
  it.each([
    ["NOT_APPLIED", notApplied],
    ["OUTCOME_UNKNOWN", outcomeUnknown],
  ])("keeps the other engine's %s", async (reason, failure) => {
    const set = () => Promise.reject(failure("The disk is full."));
    registerAdapter({ kind: "state", name: reason, create: (engine) => ({ ...openMemoryState(engine), set }) });
    const { local } = await pair(reason);
    await expect(local.call("state::set", { ...KEY, value: 1 })).rejects.toMatchObject({ code: "SET_ERROR", reason });
  });

  it("keeps the code of a refusal", async () => {
    const { local } = await pair("memory", { max_value_bytes: 4 });
    await expect(local.call("state::set", { ...KEY, value: "long" })).rejects.toMatchObject({
      code: "VALUE_TOO_LARGE",
    });
  });

  it("is of unknown outcome when its reply is lost, and is not sent again", async () => {
    const { local, proxy } = await pair();
    // Only the update is this long.
    proxy.cutReply((bytes) => bytes.length > 1000);
    const ops = [{ type: "append", path: "", value: "x".repeat(1000) }];
    await expect(local.call("state::update", { ...KEY, ops })).rejects.toMatchObject({ reason: "OUTCOME_UNKNOWN" });
    expect(await local.call("state::get", KEY)).toHaveLength(1000);
  });
});

describe("at start", () => {
  it("sends the configured token and never this engine's own", async () => {
    const port = portOf(await engineWith(serving("memory", { token: "a-long-enough-secret" })));
    vi.stubEnv("III_TOKEN", "a-long-enough-secret");
    onTestFinished(() => void vi.unstubAllEnvs());
    await expect(engineWith(serving(bridgeTo(port)))).rejects.toThrow("refused the bridge. Set token");
    const local = await engineWith(serving(bridgeTo(port, { token: "a-long-enough-secret" })));
    expect(await local.call("state::list_groups", {})).toEqual({ groups: [] });
  });

  it("gives up on its own address, without showing the secrets in it", async () => {
    const port = await reservePort();
    const bridge_url = `ws://user:hunter2@127.0.0.1:${port}/?token=hunter2`;
    const { message } = await engineWith(serving(bridgeTo(port, { bridge_url, timeout_ms: 100 }), { port })).catch(
      (error) => error,
    );
    expect(message).toContain(`No engine answered at ws://127.0.0.1:${port} `);
    expect(message).toContain("cannot be bridged to itself");
    expect(message).not.toContain("hunter2");
  });

  it("refuses an engine that is already listening and is this one", async () => {
    const engine = await engineWith(serving("memory"));
    await expect(engine.openAdapter("state", bridgeTo(portOf(engine)))).rejects.toThrow("leads round in a loop");
  });
});

it("fails calls while the other engine is bridged back, and recovers when it no longer is", async () => {
  const port = await reservePort();
  const first = await engineWith(serving("memory", { port }));
  const local = await engineWith(serving(bridgeTo(port)));
  await first.shutdown();
  const looping = await engineWith(serving(bridgeTo(portOf(local)), { port }));
  await expect.poll(() => local.call("state::list_groups", {}).catch(String)).toContain("leads round in a loop");
  await looping.shutdown();
  await engineWith(serving("memory", { port }));
  await expect.poll(() => local.call("state::list_groups", {}).catch(String)).toEqual({ groups: [] });
});
