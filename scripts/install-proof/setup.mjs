// Makes what users install from: tarballs, a registry that serves them, and a git repository of the working tree.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pnpm } from "../commands.mjs";
import { manifestOf, ROOT } from "../workspace.mjs";
import { startRegistry } from "./registry.mjs";

function commitWorkingTree(repository) {
  const git = (...args) => execFileSync("git", [`--git-dir=${repository}`, ...args], { cwd: ROOT });
  git("init", "--quiet", "--bare");
  git("--work-tree=.", "add", "--all");
  const identity = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  git("--work-tree=.", ...identity.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "--message=Snapshot");
}

/**
 * better-sqlite3's install script downloads a binary, or else compiles for minutes. This offers it the checkout's
 * binary in place of the download, so the script still has to run. Another version would be fetched or compiled.
 */
function offerSqliteBinary(prebuilds) {
  const sqlite = join(ROOT, "packages/adapter-file/node_modules/better-sqlite3");
  const { platform, arch, versions } = process;
  const name = `better-sqlite3-v${manifestOf(sqlite).version}-node-v${versions.modules}-${platform}-${arch}.tar.gz`;
  const archive = join(prebuilds, name);
  mkdirSync(dirname(archive));
  execFileSync("tar", ["-czf", archive, "build/Release/better_sqlite3.node"], { cwd: sqlite });
}

export default async function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "iii-install-"));
  const [tarballs, repository, prebuilds] = ["tarballs", "iii-ts.git", "prebuilds"].map((name) => join(folder, name));
  const thirdParty = join(folder, "iii-adapter-map.tgz");
  execFileSync(process.execPath, [join(ROOT, "scripts/pack.mjs"), tarballs]);
  pnpm("--filter=iii-adapter-map", "pack", "--out", thirdParty);
  commitWorkingTree(repository);
  offerSqliteBinary(prebuilds);
  const registry = await startRegistry(tarballs);
  provide("sources", { folder, tarballs, thirdParty, repository, prebuilds, registry: registry.url });
  return () => {
    registry.stop();
    rmSync(folder, { recursive: true, force: true });
  };
}
