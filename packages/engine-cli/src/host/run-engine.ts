import { setFlagsFromString } from "node:v8";
import { labelsOf } from "@iii-ts/http-host";
import { messageOf, settlesWithin } from "@iii-ts/protocol";
import { startTracing } from "@iii-ts/tracing";
import { commandLine } from "../client/command-line.ts";
import type { ConfigChoice } from "../config/find.ts";
import { loadConfig } from "../config/load.ts";
import { Failure } from "../failure.ts";
import { createLog } from "./log.ts";
import { reportStart } from "./report.ts";

/** How long the last spans get to reach the collector: the rest of the shutdown timeout, within these bounds. */
const FLUSH_MS = { least: 250, most: 2000 };
/** After the shutdown timeout. With the default one, the process still ends within a container's usual 10 s. */
const CLOSING_MS = 1500;

/** The engine does not know where its config came from, and the commands that it suggests need the same file. */
function namingConfig(error: unknown, { config }: ConfigChoice): unknown {
  if (config === undefined) return error;
  const message = messageOf(error).replaceAll(/iii (move|import)(?=( --discard)?$)/gm, (_, command: string) =>
    commandLine({}, command, [], ["--config", config]),
  );
  return message === messageOf(error) ? error : new Failure(message);
}

/** Starts an engine, and resolves once it has stopped. */
export async function runEngine(choice: ConfigChoice, stopRequest: Promise<NodeJS.Signals>): Promise<void> {
  // After a burst of registrations V8 would take every call's objects for long-lived, which slows writes by a seventh.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // V8 would let garbage grow to four times the live heap, which under workflows takes the process past 200 MB.
  setFlagsFromString("--heap-growing-percent=100");
  const log = await createLog(process.env);
  const stopped = stopRequest.then((signal) => log.info({ signal }, "Shutting down"));

  const tracer = await startTracing(log);
  const context = { cwd: process.cwd(), env: process.env, log, tracer };
  const config = await Promise.race([stopped, loadConfig(choice, context)]);
  if (!config) return;

  const starting = config.build().catch((error) => Promise.reject(namingConfig(error, choice)));
  const engine = await Promise.race([stopped, starting]);
  if (!engine) {
    // A backend that is slow to open must not hold the exit up. Once the engine serves, it drains like any other.
    const isSettled = await settlesWithin(starting, config.shutdownTimeoutMs);
    if (isSettled) await (await starting.catch(() => undefined))?.shutdown();
    return;
  }

  // People and scripts wait for the report, so only `silent` holds it back.
  reportStart(log.level === "silent" ? log : log.child({}, { level: "info" }), engine, labelsOf(engine));
  await stopped;
  const deadline = performance.now() + config.shutdownTimeoutMs;
  if (!(await settlesWithin(engine.shutdown(), config.shutdownTimeoutMs + CLOSING_MS))) {
    log.warn({}, "A backend or a connection did not close in time. Nothing that was acknowledged depends on it");
  }
  await tracer?.close(Math.min(Math.max(deadline - performance.now(), FLUSH_MS.least), FLUSH_MS.most));
  log.info({}, "Stopped");
}
