// Runs the pinned pnpm, so that a clone needs only Node and npm. pnpm installs before `run` and `exec`.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { NPM } from "./npm.mjs";

const { packageManager } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const [program, ...args] = [
  ...NPM,
  "exec",
  "--yes",
  "--prefer-offline",
  "--",
  packageManager,
  ...process.argv.slice(2),
];
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
const { status, error } = spawnSync(program, args, { stdio: "inherit", env });
if (error) console.error(`Could not run npm (${error.message}). Install it, and put it on the PATH.`);
process.exit(status ?? 1);
