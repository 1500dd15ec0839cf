import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";

const IN_OWN_MOUNTS = ["--map-root-user", "--mount"];

/** Mounting a small disk needs Linux user namespaces. */
export const canMount = spawnSync("unshare", [...IN_OWN_MOUNTS, "mount", "-t", "tmpfs", "small", "/tmp"]).status === 0;

/** A disk cannot be made smaller than its content, which may grow between the two commands. */
const KEEPER = `mount -t tmpfs -o "size=$1" small "$2" && echo mounted && while read -r free; do
  until mount -o "remount,size=$(($(df -B1 --output=used "$2" | tail -1) + free))" "$2"; do :; done
  echo resized
done`;

/** Mounts a disk of `bytes` on `folder`, for the programs that are started with `launch`. Others reach it at `path`. */
export async function mountSmallDisk(folder, bytes) {
  const keeper = spawn("unshare", [...IN_OWN_MOUNTS, "sh", "-c", KEEPER, "sh", `${bytes}`, folder]);
  await once(keeper.stdout, "data");
  return {
    path: `/proc/${keeper.pid}/root${folder}`,
    launch: {
      through: ["nsenter", `--target=${keeper.pid}`, "--user", "--mount", "--preserve-credentials", "--wd=."],
      env: { PATH: process.env.PATH },
    },
    async leaveFree(freeBytes) {
      keeper.stdin.write(`${freeBytes}\n`);
      await once(keeper.stdout, "data");
    },
    unmount: () => void keeper.stdin.end(),
  };
}
