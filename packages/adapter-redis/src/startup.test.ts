import { dirname } from "node:path";
import { inspect } from "node:util";
import { silentLogger } from "@iii-ts/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { reservePort } from "../../../test-support/ports.ts";
import { hasRedis, startRedis } from "../../../test-support/redis.ts";
import { consume, DONE, job, openQueue, openState, ownRedis } from "../../../test-support/redis-adapters.ts";
import { makeCertificate } from "../../../test-support/redis-deployments.ts";

/** All that a logger could print of the error. */
const failureOf = (opening) => opening.then(() => "It opened.", inspect);

async function expectToWork(settings, host) {
  const queue = await openQueue(settings, host);
  const { ids } = await consume(await openQueue(settings, host), { outcome: DONE });
  await queue.enqueue([job("a")]);
  await expect.poll(ids).toEqual(["a"]);
}

describe.skipIf(!hasRedis)("starting", () => {
  test("names an unreachable server, but not its password", async () => {
    const port = await reservePort();
    const failure = await failureOf(openState({ url: `redis://:hunter2@127.0.0.1:${port}`, connect_timeout_ms: 300 }));
    expect(failure).toContain(`Cannot use Redis at redis://127.0.0.1:${port}`);
    expect(failure).not.toContain("hunter2");
  });

  test("waits for a server that comes up late", async () => {
    const redis = await ownRedis();
    await redis.kill();
    const [state] = await Promise.all([openState({ url: redis.url, connect_timeout_ms: "50s" }), redis.start()]);
    expect(await state.listGroups()).toEqual([]);
  });

  test("takes a password from the URL or a setting, and refuses a wrong one", async () => {
    const { url, port } = await ownRedis("requirepass s3cret/@");
    await expectToWork({ url: `redis://:s3cret%2F%40@127.0.0.1:${port}` });
    await expectToWork({ url, password: "s3cret/@", protocol: 2, key_prefix: "other" });
    const failure = await failureOf(openState({ url, password: "hunter2" }));
    expect(failure).toContain("WRONGPASS");
    expect(failure).not.toContain("hunter2");
    expect(await failureOf(openState({ url }))).toContain("NOAUTH");
  });

  test("works as a user that is confined to the prefix", async () => {
    const { url } = await ownRedis("user app on >pw ~iii:* &iii:* +@all -@dangerous +info");
    const settings = { url, username: "app", password: "pw" };
    await expectToWork(settings);
    expect((await openState(settings)).guarantees.survives).toBe("unknown");
  });

  test("never falls back to database 0", async () => {
    const redis = await ownRedis("databases 2");
    await expect(openState({ url: `${redis.url}/5` })).rejects.toThrow("DB index is out of range");
    await expectToWork({ url: `${redis.url}/1` });
    expect(await redis.cli("dbsize")).toBe("0");
  });

  test("speaks TLS with its own CA and client certificate, and trusts no stranger", async () => {
    const certificate = await makeCertificate();
    onTestFinished(certificate.remove);
    const url = `rediss://127.0.0.1:${(await ownRedis(certificate.config)).port}`;
    const host = { baseDir: dirname(certificate.certFile) };
    await expectToWork({ url, tls: { ca_file: "cert.pem", cert_file: "cert.pem", key_file: "key.pem" } }, host);
    await expect(openState({ url })).rejects.toThrow("self-signed certificate");
    await expect(openState({ url, tls: { ca_file: "absent.pem" } }, host)).rejects.toThrow("tls.ca_file: Cannot read");
  });

  test("applies TLS and passwords to sentinels and cluster nodes", async () => {
    const { certFile, keyFile, config, remove } = await makeCertificate();
    onTestFinished(remove);
    const secured =
      (password, ...lines) =>
      (port) => [...config(port), `requirepass ${password}`, ...lines];
    const shared = { tls: { ca_file: certFile, cert_file: certFile, key_file: keyFile }, password: "data" };

    const node = await ownRedis(
      secured("data", "cluster-enabled yes", `cluster-port ${await reservePort()}`, "cluster-announce-ip 127.0.0.1"),
    );
    const login = ["--tls", "--cacert", certFile, "--cert", certFile, "--key", keyFile, "-a", "data"];
    await node.cli(...login, "cluster", "addslotsrange", 0, 16_383);
    await expect.poll(() => node.cli(...login, "cluster", "info")).toContain("cluster_state:ok");
    await expectToWork({ ...shared, cluster: { nodes: [`127.0.0.1:${node.port}`] } });

    const { port } = await ownRedis(secured("data"));
    const monitor = [`sentinel monitor main 127.0.0.1 ${port} 1`, "sentinel auth-pass main data"];
    const sentinel = await startRedis({ sentinel: true, config: secured("watch", ...monitor) });
    onTestFinished(sentinel.stop);
    await expectToWork({
      ...shared,
      sentinel: { name: "main", nodes: [`127.0.0.1:${sentinel.port}`], password: "watch" },
    });
  });

  test.each(["allkeys-lru", "allkeys-random"])("refuses the policy %s unless told to accept it", async (policy) => {
    const { url } = await ownRedis(`maxmemory-policy ${policy}`);
    await expect(openQueue({ url })).rejects.toThrow("Set maxmemory-policy to noeviction");
    expect((await openQueue({ url, allow_eviction: true })).guarantees.survives).toBe("nothing");
  });

  test("logs a server that comes back set to evict", async () => {
    const redis = await ownRedis();
    const errors = [];
    await openQueue({ url: redis.url }, { log: { ...silentLogger, error: ({ error }) => errors.push(error) } });
    await redis.cli("config", "set", "maxmemory-policy", "allkeys-lru");
    await redis.cli("client", "kill", "type", "normal");
    await expect.poll(() => errors.join()).toContain("allkeys-lru");
  });

  test.each([
    ["appendfsync always", "power-loss", /^$/],
    ["appendfsync everysec", "process-kill", /power loss may lose a second/],
    ["no-appendfsync-on-rewrite yes", "process-kill", /during a rewrite/],
    ["appendonly no", "nothing", /last snapshot/],
    ['rename-command CONFIG ""', "unknown", /does not reveal/],
  ])("reports what %s means", async (line, survives, note) => {
    const { url } = await ownRedis(line);
    const { guarantees } = await openState({ url });
    expect(guarantees).toMatchObject({ survives, shared: true, location: `${url} (prefix iii)` });
    expect(guarantees.notes.join()).toMatch(note);
  });

  test("refuses a newer format", async () => {
    const redis = await ownRedis();
    await redis.cli("hset", "iii:{meta}:format", "version", 3);
    await expect(openQueue({ url: redis.url })).rejects.toThrow("format 3, and this adapter reads up to 2");
    await expect(openState({ url: redis.url })).rejects.toThrow("Upgrade");
  });
});
