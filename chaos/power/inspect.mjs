import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { COUNTERS, OPERATIONS, SCOPES, startApplication, valueFor, WORKFLOW } from "./application.mjs";

const STUCK_MS = 60_000;

/** Opens the files in `folder`, lets all their work finish, and gives what is wrong. */
export async function inspect(folder, files, { sent, acknowledged }) {
  rmSync(folder, { recursive: true, force: true });
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  let application;
  try {
    application = await startApplication(folder);
    const { engine } = application;
    await untilRunsEnd(engine);
    await untilIdle(engine);
    const scopes = await readScopes(engine);
    return [...sent].flatMap((id) => faultOf(id, acknowledged.has(id), scopes) ?? []);
  } catch (error) {
    return [`unusable: ${error.message}`];
  } finally {
    await application?.stop();
  }
}

function faultOf(id, isAcknowledged, scopes) {
  const { leaves } = OPERATIONS[id.split("-")[0]];
  const missing = leaves.filter((scope) => !scopes[scope].has(id));
  if (missing.length > 0 && isAcknowledged) return `lost: ${id} is not in ${missing.join(", ")}`;
  if (missing.length === leaves.length) return undefined;
  if (missing.length > 0) return `half-applied: ${id} is not in ${missing.join(", ")}`;
  for (const scope of leaves) {
    const value = scopes[scope].get(id);
    if (COUNTERS.includes(scope) && value.runs !== 1) return `doubled: ${id} counts ${value.runs} in ${scope}`;
    if (!COUNTERS.includes(scope) && value !== valueFor(id)) return `damaged: ${id} has another value in ${scope}`;
  }
}

async function readScopes(engine) {
  const scopes = {};
  for (const scope of SCOPES) {
    scopes[scope] = new Map();
    let cursor;
    do {
      const page = await engine.call("state::scan", { scope, cursor, limit: 1000 });
      for (const { key, value } of page.entries) scopes[scope].set(key, value);
      cursor = page.cursor;
    } while (cursor);
  }
  return scopes;
}

async function untilRunsEnd(engine) {
  const { runs } = await engine.call("workflow::list", { workflow: WORKFLOW, limit: 1000 });
  for (const { id } of runs.filter(({ ended_at }) => !ended_at)) {
    await engine.call("workflow::await", { workflow: WORKFLOW, id, timeout_ms: STUCK_MS });
  }
}

/**
 * Work only moves from the state file to the queue file, so they are counted in that order.
 * No job is delayed, but for those that end the retention of runs.
 */
async function untilIdle(engine) {
  const adapters = engine.backends.map(({ adapter }) => adapter.transactional?.outbox ?? adapter);
  const deadline = Date.now() + STUCK_MS;
  for (const { inspect } of adapters) {
    for (const inbox of await inspect.inboxes()) {
      for (;;) {
        const { waiting, running } = await inspect.stats(inbox);
        if (waiting + running === 0) break;
        if (Date.now() > deadline) throw new Error(`${JSON.stringify(inbox)} is stuck`);
        await sleep(2);
      }
    }
  }
}
