import { relative, resolve, sep } from "node:path";
import type { Logger } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import { watch } from "chokidar";
import picomatch from "picomatch";

const UNWATCHED_FOLDERS = ["node_modules", ".git"];

/**
 * Reports each file that matches `pattern` and is made, changed or deleted. Its folder need not exist yet.
 * Resolves once it is watching, with the function that ends that.
 */
export async function watchPattern(
  pattern: string,
  log: Logger,
  onChange: (path: string) => void,
): Promise<() => Promise<void>> {
  // What precedes the first wildcard is taken as it is, so a folder's name may hold brackets.
  const [, folder = pattern, glob = "**"] = /^((?:[^*?{]*\/)?)([^/]*[*?{].*)$/s.exec(pattern) ?? [];
  const root = resolve(folder);
  const matches = picomatch(glob);
  const isMatch = (path: string): boolean => path === root || matches(relative(root, path));
  const watcher = watch(root, {
    ignoreInitial: true,
    depth: glob.includes("**") ? undefined : glob.split("/").length - 1,
    ignored: (path, stats) =>
      relative(root, path)
        .split(sep)
        .some((name) => UNWATCHED_FOLDERS.includes(name)) ||
      (stats?.isFile() === true && !isMatch(path)),
  });
  for (const event of ["add", "change", "unlink"] as const) watcher.on(event, (path: string) => onChange(path));
  watcher.on("error", (error) => log.error({ pattern, error: messageOf(error) }, "Watching files failed"));
  await new Promise<void>((ready) => watcher.once("ready", ready));
  return () => watcher.close();
}
