import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { project } from "../packages/engine-cli/test-support/project.ts";
import { runFolder } from "../test-support/example-engine.ts";

const page = readFileSync(new URL("../docs/adapters/writing.md", import.meta.url), "utf8");
const blocks = page.matchAll(/```\w+\n(?:\/\/|#) (\S+)\n(.*?)```/gs);
const files = Object.fromEntries([...blocks].map(([, name, content]) => [name, content]));

it("runs the files of the guide to writing an adapter", async () => {
  const manifest = { name: "@acme/iii-adapter-notebook", type: "module", exports: "./index.js" };
  const folder = project({
    ...files,
    "package.json": JSON.stringify(manifest),
    "config.yaml": files["everything.yaml"],
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(fileURLToPath(new URL("../packages", import.meta.url)), join(folder, "node_modules/@iii-ts"));

  const { call, set, record, enqueue } = await runFolder(pathToFileURL(folder));
  expect(await call("greet", { name: "Ada" })).toBe("Hello, Ada");
  await set("s", "k", 1);
  await call("state::update", { scope: "s", key: "k", ops: [{ type: "increment", path: "", by: 1 }] });
  expect(await call("state::list", { scope: "s" })).toEqual([2]);
  const shipped = record("ship");
  await enqueue("orders", "ship", 7);
  await expect.poll(() => shipped).toEqual([7]);
});
