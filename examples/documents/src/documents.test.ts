import { readFileSync } from "node:fs";
import { startTestEngine } from "@iii-ts/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { indexingOf, indexNow, indexOf, indexSoon, serveDocuments, usageOf } from "./documents.ts";
import { flakyApi, sample, vectorOf } from "./stand-ins.ts";

const { workers } = parse(readFileSync(new URL("../config.yaml", import.meta.url), "utf8"));
const steadyApi = async (_, chunk) => ({ vector: vectorOf(chunk) });
const indexed = ({ revision, text }) => ({ revision, vectors: text.split("\n").map(vectorOf) });

async function openLibrary(implementation, options) {
  const engine = await startTestEngine({ queue: workers.at(-1).config, ...options });
  onTestFinished(engine.stop);
  const api = vi.fn(implementation);
  serveDocuments(engine.iii, api);
  const requestsOf = (tenant) => api.mock.calls.filter(([caller]) => caller === tenant).length;
  return { ...engine, requestsOf, index: indexOf(engine.iii), usage: usageOf(engine.iii) };
}

test("200 chunks come back in order through faults and pauses, and are billed once", async () => {
  const { iii, clock, index, usage, requestsOf } = await openLibrary(flakyApi());
  const manual = sample("acme", "manual");
  const run = await indexNow(iii, manual);
  await clock.advance("1m");
  expect(await run.result()).toBe(200);
  expect(await index.get("manual")).toEqual(indexed(manual));
  expect([await usage.get("acme"), requestsOf("acme")]).toEqual([200, 244]);
});

test("a tenant at its limit shows its progress, and holds up no other", async () => {
  const { iii, settle, requestsOf } = await openLibrary(steadyApi);
  const large = await indexNow(iii, sample("acme", "manual"));
  const small = await indexNow(iii, sample("globex", "memo", { chunks: 3 }));
  expect(await small.result()).toBe(3);
  await settle();
  expect(await large.get()).toMatchObject({ status: "waiting", progress: { done: 100, total: 200 } });
  expect(requestsOf("acme")).toBe(100);
});

test("a cancelled run makes no more requests, and is neither published nor billed", async () => {
  const { iii, settle, clock, index, usage, requestsOf } = await openLibrary(steadyApi);
  const run = await indexNow(iii, sample("acme", "manual"));
  await settle();
  await run.cancel();
  await clock.advance("1m");
  await expect(run.result()).rejects.toMatchObject({ code: "RUN_CANCELLED" });
  expect([requestsOf("acme"), await index.get("manual"), await usage.get("acme")]).toEqual([100, undefined, undefined]);
});

test("a chunk that keeps failing fails the run, and the last index stays", async () => {
  const api = (tenant, chunk) => (chunk === "poison" ? Promise.reject(new Error("500")) : steadyApi(tenant, chunk));
  const { iii, clock, index } = await openLibrary(api);
  const first = sample("acme", "memo", { chunks: 3 });
  await indexNow(iii, first);
  const run = await indexNow(iii, { ...first, revision: 2, text: "fine\npoison" });
  await clock.advance("1h");
  await expect(run.result()).rejects.toThrow("500");
  expect(await index.get("memo")).toEqual(indexed(first));
});

test("a burst of edits is indexed once, and a late revision replaces no newer one", async () => {
  const { iii, clock, index, requestsOf } = await openLibrary(steadyApi, { replayEveryStep: true });
  const edits = [1, 2, 3].map((revision) => sample("acme", "memo", { revision, chunks: 4 }));
  for (const edit of edits) {
    await indexSoon(iii, edit);
    await clock.advance("1s");
  }
  expect(requestsOf("acme")).toBe(0);
  await clock.advance("1s");
  expect(await indexingOf(iii, edits[2]).result()).toBe(4);
  expect(requestsOf("acme")).toBe(4);

  await (await indexNow(iii, edits[0])).result();
  expect(await index.get("memo")).toEqual(indexed(edits[2]));
});
