import type { Database, Statement } from "../database/database.ts";
import { distinctNames } from "../database/text-order.ts";
import type { OpenInbox } from "./inboxes.ts";
import { NO_FUNCTION, Stage } from "./schema.ts";

const IN_LANE = "FROM jobs WHERE inbox = ? AND stage = ? AND function_id = ?";
const ABOVE_ALL_PRIORITIES = Number.MAX_SAFE_INTEGER;

/**
 * Finds jobs through `jobs_by_stage`, where those of one function form a lane, by priority and then by age.
 * It seeks to each lane that matters, so the length of the others costs nothing.
 */
export class Lanes {
  readonly #firstFunction: Statement<string>;
  readonly #priorityBelow: Statement<number>;
  readonly #front: Statement<number>;
  readonly #rankedFront: Statement<[priority: number, seq: number]>;
  readonly #after: Statement<number>;

  constructor(database: Database) {
    const pluck = <Value>(sql: string): Statement<Value> => database.prepare<Value>(sql).pluck();
    const front = `${IN_LANE} ORDER BY priority DESC, seq LIMIT +?`;
    this.#firstFunction = pluck(
      "SELECT function_id FROM jobs WHERE inbox = ? AND stage = ? AND function_id >= ? ORDER BY function_id LIMIT 1",
    );
    this.#priorityBelow = pluck(`SELECT priority ${IN_LANE} AND priority < ? ORDER BY priority DESC LIMIT 1`);
    this.#front = pluck(`SELECT seq ${front}`);
    this.#rankedFront = database.prepare<[number, number]>(`SELECT priority, seq ${front}`).raw();
    this.#after = pluck(`SELECT seq ${IN_LANE} AND priority = ? AND seq > ? ORDER BY seq LIMIT +?`);
  }

  /** The `seq`s of the ready jobs that run next. */
  nextReady({ row: { id } }: OpenInbox, wanted: ReadonlySet<string> | undefined, limit: number): number[] {
    const lanes = this.#readyFunctions(id, wanted);
    if (lanes.length === 1) return this.#front.all(id, Stage.ready, lanes[0], limit);
    return lanes
      .flatMap((lane) => this.#rankedFront.all(id, Stage.ready, lane, limit))
      .sort((a, b) => b[0] - a[0] || a[1] - b[1])
      .slice(0, limit)
      .map(([, seq]) => seq);
  }

  /** The `seq`s of the oldest jobs in these stages that are newer than `after`. */
  oldest({ row: { id } }: OpenInbox, stages: readonly Stage[], after: number, limit: number): number[] {
    let seqs: number[] = [];
    for (const stage of stages) {
      for (const lane of distinctNames(this.#firstFunction, [id, stage], Infinity)) {
        let priority = this.#priorityBelow.get(id, stage, lane, ABOVE_ALL_PRIORITIES);
        for (; priority !== undefined; priority = this.#priorityBelow.get(id, stage, lane, priority)) {
          const found = this.#after.all(id, stage, lane, priority, after, limit);
          seqs = [...seqs, ...found].sort((a, b) => a - b).slice(0, limit);
        }
      }
    }
    return seqs;
  }

  /** Walks whichever is shorter: the functions that have ready jobs, or those that are wanted. */
  #readyFunctions(inboxId: number, wanted: ReadonlySet<string> | undefined): string[] {
    const most = wanted ? wanted.size + 2 : Infinity;
    const present = distinctNames(this.#firstFunction, [inboxId, Stage.ready], most);
    if (!wanted) return present;
    if (present.length === most) return [...new Set(wanted).add(NO_FUNCTION)];
    return present.filter((name) => name === NO_FUNCTION || wanted.has(name));
  }
}
