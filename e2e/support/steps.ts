import { randomBytes } from "node:crypto";

export const range = (length) => Array.from({ length }, (_, index) => index);
export const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
export const distinct = (items) => [...new Set(items)];

/** Runs `step` for 0 to `count - 1` without waiting in between. */
export const atOnce = (count, step) => Promise.all(range(count).map(step));

/** For a scope, queue, topic or function on an engine that tests share. */
export const uniqueName = () => `t${randomBytes(6).toString("hex")}`;

export const INCREMENT = [{ type: "increment", path: "", by: 1 }];

export function fail(message) {
  throw new Error(message);
}

/** What a handler waits at until the test opens it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
