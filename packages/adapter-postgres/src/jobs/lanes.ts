import { type JobRow, NO_FUNCTION, type Order } from "@iii-ts/core/adapter";

/** The two columns by which a lane is indexed. `due` holds `dueAt`, or the `death` of a dead job. */
export type Column = "seq" | "due";

/**
 * The jobs of an inbox that have one stage, and if they are ready, one priority and function. No job lies below the
 * lane's `seq` and `due`. A search starts there, and so skips the finished jobs that vacuum has yet to remove.
 */
export type Lane = { name: string; count: number } & Record<Column, number>;

/** Neighbours mostly share a lane, and a new text would have to be hashed for each. */
let latest = { priority: 0, functionId: NO_FUNCTION, name: "0 " };

export function laneOf({ stage, priority, functionId }: JobRow): string {
  if (stage !== "ready") return stage;
  if (priority !== latest.priority || functionId !== latest.functionId)
    latest = { priority, functionId, name: `${priority} ${functionId}` };
  return latest.name;
}

export function positionOf(row: JobRow, column: Column): number | undefined {
  return column === "seq" ? row.seq : (row.dueAt ?? row.death);
}

/** NaN for a lane whose jobs are not ready. */
export function priorityOf({ name }: Lane): number {
  return Number.parseInt(name, 10);
}

/** For a lane whose jobs are ready. */
export function functionOf({ name }: Lane): string {
  return name.slice(name.indexOf(" ") + 1);
}

/** The lanes of an inbox that hold a job. They are stored in its summary. */
export class Lanes {
  readonly #byName: Map<string, Lane>;

  constructor(stored: readonly Lane[] = []) {
    this.#byName = new Map(stored.map((lane) => [lane.name, lane]));
  }

  get all(): Lane[] {
    return [...this.#byName.values()];
  }

  in(order: Order): Lane[] {
    if (order === "ready") return this.all.filter((lane) => priorityOf(lane) >= 0);
    const names = order === "dueAt" ? ["delayed", "running", "done"] : [/death/i.test(order) ? "dead" : order];
    return names.flatMap((name) => this.#byName.get(name) ?? []);
  }

  /** Those that may hold one of the next `limit` jobs to run. */
  next(functions: ReadonlySet<string> | undefined, limit: number): Lane[] {
    const isWanted = (id: string): boolean => id === NO_FUNCTION || functions?.has(id) !== false;
    const lanes = this.in("ready")
      .filter((lane) => isWanted(functionOf(lane)))
      .sort((left, right) => priorityOf(right) - priorityOf(left));
    let count = 0;
    const last = lanes.find((lane) => {
      count += lane.count;
      return count >= limit;
    });
    return last ? lanes.filter((lane) => priorityOf(lane) >= priorityOf(last)) : lanes;
  }

  /** Learns from rows that were read in order from the start of their lanes. */
  advance(rows: readonly JobRow[], column: Column): void {
    for (const row of rows.toReversed()) (this.#byName.get(laneOf(row)) as Lane)[column] = positionOf(row, column) ?? 0;
  }

  /** Gives how many jobs the lane had before. */
  add(row: JobRow): number {
    const [name, due] = [laneOf(row), positionOf(row, "due") ?? 0];
    const lane = this.#byName.get(name) ?? { name, count: 0, seq: row.seq, due };
    lane.seq = Math.min(lane.seq, row.seq);
    lane.due = Math.min(lane.due, due);
    this.#byName.set(name, lane);
    return lane.count++;
  }

  delete(row: JobRow): void {
    const lane = this.#byName.get(laneOf(row)) as Lane;
    if (--lane.count === 0) this.#byName.delete(lane.name);
  }
}
