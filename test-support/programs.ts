import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The path of a program that some suites need. Without it they are skipped with `remedy`; in CI they fail. */
export function findProgram(name, remedy, extraFolders = []) {
  const folders = [...extraFolders, ...(process.env.PATH ?? "").split(delimiter)];
  const path = folders.map((folder) => join(folder, name)).find(isExecutable);
  if (path) return path;
  const message = `${name} is not installed. To get it: ${remedy}`;
  if (process.env.CI === "true") throw new Error(message);
  process.stderr.write(`Skipping the suites that need it: ${message}\n`);
  return undefined;
}

/** Waits for a server to print that it is ready. Rejects with its output if it ends first. */
export function untilPrinted(child, pattern) {
  return new Promise((resolve, reject) => {
    const streams = [child.stdout, child.stderr];
    let log = "";
    const read = (text) => {
      log += text;
      if (!pattern.test(log)) return;
      for (const stream of streams) stream.off("data", read).resume();
      resolve();
    };
    for (const stream of streams) stream.on("data", read);
    child.on("error", reject).on("exit", () => reject(new Error(`${child.spawnfile} did not start:\n${log}`)));
  });
}
