import spinner from "yocto-spinner";
import { note } from "./output.ts";
import { printable } from "./text.ts";

const QUIET_MS = 500;
const LOG_EVERY_MS = 5000;

/**
 * Shows that `work` goes on: a spinner on a terminal, a line every few seconds elsewhere, and nothing if it is quick.
 * `update` replaces the text, and is cheap. `work` must print nothing itself.
 */
export async function withProgress<T>(text: string, work: (update: (text: string) => void) => Promise<T>): Promise<T> {
  let latest = text;
  const shown = spinner({ stream: process.stderr });
  const timer = process.stderr.isTTY
    ? setInterval(() => {
        shown.text = printable(latest);
        shown.start();
      }, QUIET_MS)
    : setInterval(() => note(latest), LOG_EVERY_MS);
  try {
    return await work((next) => {
      latest = next;
    });
  } finally {
    clearInterval(timer);
    shown.stop();
  }
}
