import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SHIM = `
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>
#define SLOW(name) int name(int fd) { usleep(2000); return ((int (*)(int)) dlsym(RTLD_NEXT, #name))(fd); }
SLOW(fsync)
SLOW(fdatasync)
`;

let library;

/** The variables that add 2 ms to each sync of a process. It needs Linux and `cc`. */
export function slowDiskVariables() {
  if (!library) {
    const folder = mkdtempSync(join(tmpdir(), "iii-slow-disk-"));
    process.once("exit", () => rmSync(folder, { recursive: true }));
    // Postgres may run as another user, and would only warn that it cannot load the library.
    chmodSync(folder, 0o755);
    library = join(folder, "slow-sync.so");
    execFileSync("cc", ["-shared", "-fPIC", "-x", "c", "-", "-o", library, "-ldl"], { input: SHIM });
    chmodSync(library, 0o755);
  }
  return { LD_PRELOAD: library };
}
