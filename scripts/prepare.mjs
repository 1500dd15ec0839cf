// npm runs this after an install in a checkout, and before it packs the root as a git dependency or for `npm pack`.
import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeBundle } from "./bundle.mjs";
import { pnpm } from "./commands.mjs";
import { ROOT } from "./workspace.mjs";

const { npm_command: command, npm_config_local_prefix: project, npm_config_user_agent: agent } = process.env;

// pnpm runs it too, also when started below.
if (!agent?.startsWith("npm/")) process.exit();

if (command === "pack" || realpathSync(project) !== realpathSync(ROOT)) {
  writeBundle();
} else {
  // npm has installed the root's tools alone, in a layout of its own.
  rmSync(join(ROOT, "node_modules"), { recursive: true, force: true });
  pnpm("install", "--frozen-lockfile");
}
