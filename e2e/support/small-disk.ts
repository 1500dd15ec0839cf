import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { engineForTest, folderForTest } from "./processes.ts";

const IN_OWN_MOUNTS = ["--map-root-user", "--mount"];

/** Mounting a small disk needs Linux user namespaces. */
export const canMount = spawnSync("unshare", [...IN_OWN_MOUNTS, "mount", "-t", "tmpfs", "small", "/tmp"]).status === 0;

/** An engine whose data is on a disk of `bytes`, which outlasts its restarts. `disk` is the test's way to it. */
export async function engineOnSmallDisk(bytes) {
  const folder = folderForTest();
  const script = 'mount -t tmpfs -o "size=$1" small "$2" && echo mounted && read -r _';
  const keeper = spawn("unshare", [...IN_OWN_MOUNTS, "sh", "-c", script, "sh", `${bytes}`, folder]);
  onTestFinished(() => void keeper.stdin.end());
  await once(keeper.stdout, "data");
  const config = { adapter: { name: "file", config: { file_path: folder } } };
  const engine = await engineForTest({
    config: { workers: ["iii-state", "iii-queue"].map((name) => ({ name, config })) },
    through: ["nsenter", `--target=${keeper.pid}`, "--user", "--mount", "--preserve-credentials", "--wd=."],
    env: { PATH: process.env.PATH },
  });
  return Object.assign(engine, { disk: `/proc/${keeper.pid}/root${folder}` });
}
