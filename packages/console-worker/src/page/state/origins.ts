import type { Entry } from "../../operations/state.ts";
import { type Draft, idOf, type Target } from "./drafts.ts";

// Text that leaves the page and comes back, as a file or through the clipboard, may replace only the version that it
// was taken from.

const STAMP_IN_NAME = /\.iii-([\da-f]{12})\b/;

/** The name carries the version, so it is known after a reload, in another browser, and for each of several files. */
export function downloadName({ key }: Target, stamp: string): string {
  return `${key.slice(0, 50)}.iii-${stamp}`;
}

/** `shown` is on the screen, and `latest` is stored. */
export function originOfFile({ name, size: bytes }: File, shown: Entry, latest: Entry): Pick<Draft, "base" | "file"> {
  const stamp = STAMP_IN_NAME.exec(name)?.[1];
  const file = { name, bytes, isDownload: stamp !== undefined };
  if (!stamp) return { file, base: shown.version };
  // A stamp equals no version, so a download of any other version is a conflict.
  return { file, base: stamp === latest.stamp ? latest.version : stamp };
}

function copyKey(target: Target): string {
  return `iii-console-copied ${idOf(target)}`;
}

export function rememberCopy(target: Target, version: string | null): void {
  if (version !== null) sessionStorage.setItem(copyKey(target), version);
}

/** The version that this tab last copied text from. */
export function copiedVersion(target: Target): string | undefined {
  return sessionStorage.getItem(copyKey(target)) ?? undefined;
}
