import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { startNode } from "../../test-support/node-process.mjs";
import { findProgram } from "../../test-support/programs.ts";
import { randomFor } from "../runner/random.mjs";
import { Disk, powerCut } from "./disk.mjs";
import { inspect } from "./inspect.mjs";
import { readTrace, straceArguments } from "./trace.mjs";

export const strace = process.platform === "linux" && findProgram("strace", "apt-get install strace");
const LIFE = fileURLToPath(new URL("life.mjs", import.meta.url));

/**
 * Records `lives` runs of an engine on one folder, and opens what `cuts` power cuts could have left of it.
 * It stops at the first cut that breaks a rule, and keeps its files. `synchronous` replaces SQLite's setting.
 */
export async function runPowerLoss({ seed, cuts, lives = 6, operations = 120, synchronous }) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "iii-power-")));
  const root = join(folder, "disk");
  mkdirSync(root);
  const random = randomFor(seed, "power");
  const calls = await record({ folder, root, random, lives, operations, synchronous });
  const moments = new Set(random.shuffle(momentsIn(calls, root)).slice(0, cuts));
  const [disk, history] = [new Disk(root), new History()];
  let checked = 0;
  for (const call of calls) {
    if (moments.has(call)) {
      const faults = await inspect(join(folder, "cut"), disk.files(powerCut(random)), history);
      checked++;
      if (faults.length > 0) return { checked, acknowledged: history.acknowledged.size, faults, folder };
    }
    if (!history.follow(call)) disk.follow(call);
  }
  rmSync(folder, { recursive: true });
  return { checked, acknowledged: history.acknowledged.size, faults: [] };
}

class History {
  sent = new Set();
  acknowledged = new Set();

  follow({ name, descriptor, strings }) {
    if (name !== "write" || descriptor !== "1") return false;
    const [fact, id] = String(strings[0]).trim().split(" ");
    this[fact].add(id);
    return true;
  }
}

/** The most is at risk just before a sync ends. A cut before any other call on the disk leaves a part of that. */
function momentsIn(calls, root) {
  return calls.filter(
    ({ name, path }) => name !== "sync-start" && name !== "pwrite64" && (path ?? root).startsWith(root),
  );
}

/**
 * Every other life is killed between a write and its sync, so the next one finds data that is not yet safe.
 * That one first repeats the transactions that got no answer.
 */
async function record({ folder, root, random, lives, operations, synchronous }) {
  const [calls, disk, history] = [[], new Disk(root), new History()];
  for (let life = 1; life <= lives; life++) {
    const trace = join(folder, "trace");
    const killAtSync = life % 2 === 1 && life < lives ? random.between(10, 10 + operations / 4) : undefined;
    const repeated = [...history.sent].filter((id) => id.startsWith("transaction") && !history.acknowledged.has(id));
    const task = JSON.stringify({ folder: root, life, operations, repeated, synchronous });
    const through = [strace, ...straceArguments(trace, killAtSync)];
    const { code, stderr } = await startNode([LIFE, task], { through }).ended;
    if (code !== 0 && !(killAtSync && code === null)) throw new Error(`The engine failed:\n${stderr}`);
    for await (const call of readTrace(trace)) if (history.follow(call) || disk.follow(call)) calls.push(call);
  }
  requireSameFiles(disk.files(), root);
  return calls;
}

/** Shows that the trace missed no write. */
function requireSameFiles(simulated, root) {
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && !simulated.get(relative(root, path))?.equals(readFileSync(path))) {
      throw new Error(`The simulated disk differs from ${path}.`);
    }
  }
}
