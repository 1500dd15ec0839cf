import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { project } from "../packages/engine-cli/test-support/project.ts";
import { runFolder } from "../test-support/example-engine.ts";

const page = readFileSync(new URL("../docs/adapters/writing.md", import.meta.url), "utf8");
const blocks = page.matchAll(/```\w+\n(?:\/\/|#) (\S+)\n(.*?)```/gs);
const files = Object.fromEntries([...blocks].map(([, name, content]) => [name, content]));

function projectWith(config) {
  const manifest = { name: "@acme/iii-adapter-notebook", type: "module", exports: "./index.js" };
  const folder = project({ ...files, "package.json": JSON.stringify(manifest), "config.yaml": config });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(fileURLToPath(new URL("../packages", import.meta.url)), join(folder, "node_modules/@iii-ts"));
  return folder;
}

it("runs the files of the guide to writing an adapter", async () => {
  const folder = projectWith(files["everything.yaml"]);
  const { call, set, record, enqueue } = await runFolder(pathToFileURL(folder));
  expect(await call("greet", { name: "Ada" })).toBe("Hello, Ada");
  await set("s", "k", 1);
  await call("state::update", { scope: "s", key: "k", ops: [{ type: "increment", path: "", by: 1 }] });
  expect(await call("state::list", { scope: "s" })).toEqual([2]);
  const shipped = record("ship");
  await enqueue("orders", "ship", 7);
  await expect.poll(() => shipped).toEqual([7]);
});

it.each(["acme::Broker", "acme::Rows"])(
  "runs triggers, transactions and schedules on the guide's %s",
  async (adapter) => {
    const workers = [
      { name: "iii-state", config: { adapter: "acme::Ledger" } },
      { name: "iii-queue", config: { adapter } },
      { name: "iii-cron" },
    ];
    const folder = projectWith(JSON.stringify({ imports: ["./ledger.js", "./broker.js", "./rows.js"], workers }));
    const { call, record, bind } = await runFolder(pathToFileURL(folder));
    const [events, shipped, heard, ticks] = ["watch", "ship", "hear", "tick"].map((name) => record(name));
    bind("state", "watch", { scope: "s" });
    bind("durable:subscriber", "hear", { topic: "news" });
    bind("cron", "tick", { expression: "* * * * * *" });
    await call("state::transaction", {
      writes: [{ type: "set", scope: "s", key: "k", value: 1, ttl_ms: 100 }],
      enqueue: [{ queue: "default", function_id: "ship", data: 7 }],
      publish: [{ topic: "news", data: 8 }],
    });
    await expect.poll(() => [shipped, heard]).toEqual([[7], [8]]);
    await expect.poll(() => events).toMatchObject([{ new_value: 1 }, { old_value: 1, new_value: null }]);
    await expect.poll(() => ticks.length).toBeGreaterThan(0);
  },
);
