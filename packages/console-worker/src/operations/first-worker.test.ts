import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startEngine } from "../../../../test-support/engine-process.mjs";
import { startNode } from "../../../../test-support/node-process.mjs";
import { sampleOf } from "../page/workers/sample.ts";

const SDK_FOLDER = fileURLToPath(new URL("../../../sdk", import.meta.url));
/** As under pnpm. It lets `require` find the SDK from anywhere, but not `import`. */
const NODE_PATH = join(SDK_FOLDER, "..", "engine-cli", "node_modules");
const env = { III_TOKEN: "sesame" };
const config = {
  workers: [
    { name: "iii-queue", config: { adapter: "memory" } },
    { name: "iii-console", config: { port: 0 } },
  ],
};

test.each([undefined, "iii-ts", "@iii-ts/sdk"])(
  "the first-run sample runs where the SDK is installed as %s",
  async (name) => {
    async function prepare(folder) {
      await mkdir(join(folder, "node_modules", "@iii-ts"), { recursive: true });
      if (name) await symlink(SDK_FOLDER, join(folder, "node_modules", name));
    }
    const engine = await startEngine({ config, env: { ...env, NODE_PATH }, prepare });
    onTestFinished(() => engine.stop());
    const [address] = await engine.run.prints(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
    const headers = { "Content-Type": "application/json", Authorization: "Bearer sesame" };
    const reply = await fetch(`${address}/api/first_worker`, { method: "POST", body: "{}", headers });
    const { folder, sdk, url, needsToken } = (await reply.json()).result;
    expect([sdk, needsToken]).toEqual([name ?? expect.stringMatching(/^file:/), true]);

    await writeFile(join(folder, "first-worker.mjs"), sampleOf(sdk, url));
    const run = startNode(["first-worker.mjs"], { cwd: folder, env });
    await run.prints(/Hello Ada/).finally(() => run.end("SIGKILL"));
  },
);
