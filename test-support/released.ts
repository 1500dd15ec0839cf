import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

/** The release that wrote format 1, and that a rolling upgrade meets. */
const COMMIT = "e797384";
const ROOT = fileURLToPath(new URL("..", import.meta.url));
const FOLDER = join(ROOT, ".cache", `released-${COMMIT}`);

export const hasReleased = spawnSync("git", ["cat-file", "-e", `${COMMIT}^{commit}`], { cwd: ROOT }).status === 0;
if (!hasReleased) {
  process.stderr.write(`Skipping the suites that run the released engine: git's history here lacks ${COMMIT}.\n`);
}

/** The release's own lockfile and scripts build it, from the packages in pnpm's store, whatever the checkout uses now. */
async function build() {
  await mkdir(dirname(FOLDER), { recursive: true });
  const cwd = await mkdtemp(`${FOLDER}-`);
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd });
  const pnpm = (...args) => run(process.execPath, "scripts/pnpm.mjs", "--filter", "@iii-ts/engine-cli...", ...args);
  try {
    await run("git", "-C", ROOT, "archive", "--output", join(cwd, "source.tar"), COMMIT);
    await run("tar", "-xf", "source.tar");
    await pnpm("install", "--frozen-lockfile", "--prefer-offline");
    await pnpm("--parallel", "run", "build");
    await rename(cwd, FOLDER);
  } catch (error) {
    await rm(cwd, { recursive: true, force: true });
    // Another test file may have finished the same build first.
    if (!existsSync(FOLDER)) throw error;
  }
}

/** The path of a file in the built release. The first use in a checkout builds it. */
export async function releasedFile(path) {
  if (!existsSync(FOLDER)) await build();
  return join(FOLDER, path);
}

/** The released `iii` command, to give to `startEngine` as `bin`. */
export const releasedBin = () => releasedFile("packages/engine-cli/bin.js");
