import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import {
  type Clock,
  type Consumer,
  type Demand,
  type FullQueueAdapter,
  type Inbox,
  type Job,
  type NewJob,
  type Outcome,
  type StateAdapter,
  silentLogger,
  systemClock,
  type Transactional,
} from "@iii-ts/core";
import { newJobId } from "@iii-ts/core/adapter";
import Sqlite from "better-sqlite3";
import { onTestFinished, vi } from "vitest";
import type { Host } from "./database/open.ts";
import { openQueueAdapter } from "./jobs/adapter.ts";
import { openStateAdapter } from "./state/adapter.ts";

export const INBOX: Inbox = { queue: "work" };
export const PLENTY: Demand = { jobs: 500, bytes: 2 ** 30 };

export function job(details: Partial<NewJob> = {}): NewJob {
  return { to: INBOX, id: newJobId(), body: "{}", enqueuedAt: 1, functionId: "run", ...details };
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** A temporary project folder, whose adapters are closed when the test ends. */
export class Rig implements Host {
  readonly baseDir: string = mkdtempSync(join(tmpdir(), "iii-file-"));
  readonly folder: string = join(this.baseDir, "data");
  readonly log = silentLogger;
  readonly clock: Clock;
  readonly #opened: { destroy(): Promise<void> }[] = [];

  constructor(clock: Clock = systemClock) {
    this.clock = clock;
    onTestFinished(async () => {
      for (const adapter of this.#opened) await adapter.destroy();
      rmSync(this.baseDir, { recursive: true });
    });
  }

  async queue(filePath?: string): Promise<FullQueueAdapter> {
    const adapter = await openQueueAdapter(this, filePath);
    this.#opened.push(adapter);
    return adapter;
  }

  async state(filePath?: string): Promise<StateAdapter & { transactional: Transactional }> {
    const adapter = await openStateAdapter(this, filePath);
    this.#opened.push(adapter);
    return adapter;
  }

  bytesOnDisk(): number {
    return readdirSync(this.folder).reduce((sum, name) => sum + statSync(join(this.folder, name)).size, 0);
  }

  /** Counts the commit records in a write-ahead log that has not yet wrapped. Each cost one sync. */
  commitsIn(fileName: string): number {
    const log = readFileSync(join(this.folder, `${fileName}-wal`));
    let commits = 0;
    for (let frame = 32; frame < log.length; frame += 24 + log.readUInt32BE(8)) {
      if (log.readUInt32BE(frame + 4) > 0) commits++;
    }
    return commits;
  }

  /** Runs `script` on the built adapter in another process, where `open(kind)` reaches this folder. */
  async inChild(script: string, shellSetup = ":"): Promise<{ output: string; signal: string | null }> {
    const prelude = `
      import { EngineBuilder, silentLogger } from "@iii-ts/core";
      import "@iii-ts/adapter-file";
      const engine = await new EngineBuilder({ baseDir: process.argv[1], log: silentLogger }).build();
      const open = (kind) => engine.openAdapter(kind, "file");`;
    const node = [process.execPath, "--input-type=module", "-e", prelude + script, this.baseDir];
    const child = spawn("sh", ["-c", `${shellSetup}; exec "$@"`, "sh", ...node], {
      cwd: import.meta.dirname,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [output, [, signal]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return { output: output.trim(), signal };
  }
}

/** Gives what `open` does, with the connection that it made and the statements that it prepared. */
export async function spyOnOpen<T>(open: () => Promise<T>): Promise<[T, Sqlite.Database, string[]]> {
  const prepare = vi.spyOn(Sqlite.prototype, "prepare");
  try {
    const adapter = await open();
    return [adapter, prepare.mock.contexts.at(-1) as Sqlite.Database, prepare.mock.calls.map(([sql]) => sql)];
  } finally {
    prepare.mockRestore();
  }
}

/** Consumes `INBOX`, and records each delivery. */
export async function consume(
  queue: FullQueueAdapter,
  answer: (job: Job) => Outcome | Promise<Outcome> = () => ({ type: "done" }),
): Promise<{ delivered: Job[]; consumer: Consumer }> {
  const delivered: Job[] = [];
  const consumer = await queue.subscribe(INBOX, async (job) => {
    delivered.push(job);
    return answer(job);
  });
  consumer.want(PLENTY);
  return { delivered, consumer };
}
