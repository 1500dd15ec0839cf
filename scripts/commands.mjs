import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { NPM } from "./npm.mjs";
import { ROOT } from "./workspace.mjs";

// Progress goes to stderr, because npm's own stdout may be parsed.
const OPTIONS = { cwd: ROOT, stdio: ["ignore", process.stderr, process.stderr] };

export function pnpm(...args) {
  execFileSync(process.execPath, [join(ROOT, "scripts", "pnpm.mjs"), ...args], OPTIONS);
}

export function build() {
  const [program, ...args] = [...NPM, "run", "--silent", "build"];
  execFileSync(program, args, OPTIONS);
}
