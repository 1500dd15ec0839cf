// Runs the pinned pnpm, so that a clone needs only Node and npm. pnpm installs before `run` and `exec`.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { packageManager } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const { status } = spawnSync(
  "npm",
  ["exec", "--yes", "--prefer-offline", "--", packageManager, ...process.argv.slice(2)],
  { stdio: "inherit", env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" } },
);
process.exit(status ?? 1);
