import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import "@iii-ts/adapter-file";
import { startTestEngine } from "@iii-ts/testing";
import { onTestFinished } from "vitest";
import { shorthand } from "./shorthand.ts";

export const START = Date.parse("2030-01-01T00:00:00Z");

/** A test engine that stops with the test, and whose warnings and client errors are kept for inspection. */
export async function testEngine(options = {}) {
  const warnings = [];
  const errors = [];
  const note = (fields, message) => warnings.push({ ...fields, message });
  const log = { debug() {}, info() {}, warn: note, error: note };
  const started = await startTestEngine({ now: START, patienceMs: 25, log, ...options });
  onTestFinished(started.stop);
  const worker = (more) => shorthand(started.connect({ onError: (error) => errors.push(error), ...more }));
  const first = worker();
  await started.settle();
  return { ...started, ...first, worker, warnings, errors };
}

/** Gives a function that starts an engine on the same files each time, and resolves when the last has stopped. */
export function restartableEngine({ state = {}, queue = {} } = {}) {
  const file_path = mkdtempSync(join(tmpdir(), "iii-ts-"));
  const adapter = { name: "file", config: { file_path } };
  onTestFinished(() => rmSync(file_path, { recursive: true, force: true }));
  let running;
  return async (options) => {
    await running?.stop();
    running = await testEngine({
      state: { adapter, ...state },
      queue: { adapter, ...queue },
      now: running?.clock.now() ?? START,
      ...options,
    });
    return running;
  };
}

export function fail(message = "boom") {
  throw new Error(message);
}

export const hang = () => new Promise(() => {});
