import { deferred } from "@iii-ts/core/protocol";
import { expect, test } from "vitest";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { listeningEngine } from "../../../test-support/listening-engine.ts";
import { httpGet } from "../../../test-support/scrape.ts";
import { upgradeStatus } from "../../worker-manager/test-support/raw-client.ts";

const OK = { status: 200, body: "ok\n" };

test("probes need no token and no known host, and metrics follow the access rule", async () => {
  const { url, port } = await listeningEngine({ token: "hush", allowed_hosts: ["engine.internal"] });
  const stranger = { host: "pod.example", origin: "https://example.com" };
  expect([await httpGet(url, "/healthz", stranger), await httpGet(url, "/readyz?x=1", stranger)]).toEqual([OK, OK]);

  const authorization = "Bearer hush";
  const attempts = [{}, { authorization: "Bearer no" }, { ...stranger, authorization }, { authorization }];
  const answers = await Promise.all(attempts.map((headers) => httpGet(url, "/metrics", headers)));
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 403, 200]);
  expect(answers.map(({ body }) => body.includes("iii_ready 1"))).toEqual([false, false, false, true]);

  const statusOf = async (method) => (await fetch(`http://127.0.0.1:${port}/readyz`, { method })).status;
  expect([await statusOf("HEAD"), await statusOf("POST")]).toEqual([200, 405]);
});

test("a draining engine is alive, not ready, still scraped, and closed to new workers", async () => {
  const engine = await engineWith({ "iii-worker-manager": { port: 0 } }, { shutdownTimeoutMs: 60_000 });
  const [url] = engine.addresses;
  const release = deferred();
  engine.registerFunction("slow", () => release.promise);
  void engine.call("slow");
  const stopped = engine.shutdown();
  expect(await httpGet(url, "/healthz")).toEqual(OK);
  expect(await httpGet(url, "/readyz")).toEqual({ status: 503, body: "draining\n" });
  expect((await httpGet(url, "/metrics")).body).toContain("iii_ready 0");
  expect(await upgradeStatus(url)).toBe(503);
  release.resolve();
  await stopped;
  await expect(httpGet(url, "/healthz")).rejects.toMatchObject({ code: "ECONNREFUSED" });
});

test("a client that offers HTTP/2, as Java's does by default, is answered over HTTP/1.1", async () => {
  const { url } = await listeningEngine({ token: "hush" });
  const offer = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
  expect([await httpGet(url, "/healthz", offer), await httpGet(url, "/readyz", offer)]).toEqual([OK, OK]);
  expect(await httpGet(url, "/metrics", offer)).toMatchObject({ status: 401 });
  expect((await httpGet(url, "/metrics", { ...offer, authorization: "Bearer hush" })).body).toContain("iii_ready 1");
});
