import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HANDLERS, OPERATIONS, startApplication, valueFor } from "./application.mjs";

const STUCK_MS = 60_000;

/** Opens the files in `folder`, lets all their work finish, and gives what is wrong. */
export async function inspect(folder, files, { sent, acknowledged }) {
  rmSync(folder, { recursive: true, force: true });
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  let engine;
  try {
    engine = await startApplication(folder);
    await untilIdle(engine);
    const scopes = await readScopes(engine);
    return [...sent].flatMap((id) => faultOf(id, acknowledged.has(id), scopes) ?? []);
  } catch (error) {
    return [`unusable: ${error.message}`];
  } finally {
    await engine?.shutdown();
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
    if (HANDLERS.includes(scope) && value.runs !== 1) return `doubled: ${id} counts ${value.runs} in ${scope}`;
    if (!HANDLERS.includes(scope) && value !== valueFor(id)) return `damaged: ${id} has another value in ${scope}`;
  }
}

async function readScopes(engine) {
  const scopes = {};
  for (const scope of OPERATIONS.transaction.leaves) {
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

/** Work only moves from the state file to the queue file, so they are counted in that order. */
async function untilIdle(engine) {
  const adapters = engine.backends.map(({ adapter }) => adapter.transactional?.outbox ?? adapter);
  const deadline = Date.now() + STUCK_MS;
  for (const { inspect } of adapters) {
    for (const inbox of await inspect.inboxes()) {
      for (;;) {
        const { waiting, running, delayed } = await inspect.stats(inbox);
        if (waiting + running + delayed === 0) break;
        if (Date.now() > deadline) throw new Error(`${JSON.stringify(inbox)} is stuck`);
        await sleep(2);
      }
    }
  }
}
