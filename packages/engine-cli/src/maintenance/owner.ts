import { existsSync, lchownSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, ignore } from "@iii-ts/protocol";
import { note } from "../terminal/output.ts";

/**
 * Data that root writes, as under sudo, must stay open to the engine's own user. That is taken to be the owner of
 * `path`, or of the nearest folder above it that exists now. The result gives that user `file`, which is or will become
 * `path`, and the folders made for it since.
 */
export function rememberOwner(path: string): (file: string) => void {
  if (process.getuid?.() !== 0) return ignore;
  const missing: string[] = [];
  let nearest = path;
  for (; !existsSync(nearest); nearest = dirname(nearest)) missing.push(nearest);
  const { uid, gid } = statSync(nearest);
  if (uid === 0) return ignore;
  return (file) => {
    try {
      for (const made of [file, ...missing.slice(1)]) lchownSync(made, uid, gid);
    } catch (error) {
      note(`Warning: cannot give ${path} to user ${uid} (${codeOf(error)}). Check that the engine may write to it.`);
    }
  };
}
