import { fileURLToPath } from "node:url";
import { registerWorker } from "@iii-ts/sdk";
import { onTestFinished } from "vitest";
import { startEngine } from "../packages/engine-cli/test-support/project.ts";
import { shorthand } from "./shorthand.ts";

/** Runs the real command in a folder that has a config, and connects a client. Both end with the test, or the engine by `end`. */
export async function runFolder(folderUrl) {
  const { url, prints, end } = await startEngine({ cwd: fileURLToPath(folderUrl) });
  const iii = registerWorker(url, { shutdownTimeoutMs: 200 });
  onTestFinished(() => iii.shutdown());
  return { prints, end, ...shorthand(iii) };
}
