import { compareKeys } from "@iii-ts/core";
import {
  type JobRow,
  type KeyName,
  NO_FUNCTION,
  type Order,
  type Range,
  type Stage,
  type Texts,
} from "@iii-ts/core/adapter";
import type { Database, Statement } from "../database/database.ts";
import { distinctNames } from "../database/text-order.ts";
import { BYTES, COLUMNS, decode, forSpans, NOTES, type Values } from "./columns.ts";
import { STAGE_CODES } from "./schema.ts";
import { BODY } from "./shared-bodies.ts";

/** NULL unless the body is short, is in the job's own row, and has no notes beside it. */
const SMALL_BODY = `iif(octet_length(body) BETWEEN 1 AND 4096 AND ${NOTES.map((note) => `${note} IS NULL`).join(" AND ")}, body, NULL)`;
const SPAN = "BETWEEN ? AND ?";
const OF_FUNCTION = "stage = ? AND function_id = ?";
const FRONT = `${OF_FUNCTION} ORDER BY priority DESC, seq LIMIT +?`;
const ABOVE_ALL_PRIORITIES = Number.MAX_SAFE_INTEGER;

/**
 * Reads the `jobs` table. `jobs_by_stage` keeps the jobs of one stage and function together, by priority and then
 * by age. A search seeks to each function that matters, so the backlog of the others costs nothing.
 */
export class JobReader {
  /** The texts that came with the rows that were read, by `seq`. Replace it before any of them can have changed. */
  smallTexts: Map<number, Texts> = new Map();
  readonly #find: Record<KeyName, Statement>;
  readonly #range: Partial<Record<Order, Statement>>;
  readonly #idFrom: Statement;
  readonly #front: Statement;
  readonly #rankedFront: Statement<[priority: number, seq: number]>;
  readonly #firstFunction: Statement<string>;
  readonly #priorityBelow: Statement<number>;
  readonly #seqsAtPriority: Statement<number>;
  readonly #texts: Statement<Values>;
  #taken: JobRow[] = [];

  constructor(database: Database) {
    // The + keeps SQLite from searching a span by way of an index that starts with the inbox.
    const select = <Row>(what: string, where: string): Statement<Row> =>
      database.prepare<Row>(`SELECT ${what} FROM jobs WHERE ${where.endsWith(SPAN) ? "+" : ""}inbox = ? AND ${where}`);
    database.define("take_row", (...values: Values) => this.#take(values));
    const rows = (where: string): Statement =>
      select(`take_row(${COLUMNS}, ${BYTES}, headers, ${SMALL_BODY})`, where).pluck();
    this.#find = {
      seq: rows(`seq ${SPAN}`),
      id: rows("id = ?"),
      follows: rows(`follows ${SPAN}`),
      heldKey: rows("dedup_key = ? AND holds_key"),
    };
    this.#range = {
      dueAt: rows("due_at > ? AND due_at <= ? ORDER BY due_at LIMIT +?"),
      death: rows("death > ? AND death <= ? ORDER BY death LIMIT +?"),
      latestDeath: rows("death < -? AND death >= -? ORDER BY death DESC LIMIT +?"),
    };
    this.#idFrom = select("1", "id >= ? LIMIT 1").pluck();
    this.#front = rows(FRONT);
    this.#rankedFront = select<[number, number]>("priority, seq", FRONT).raw();
    this.#firstFunction = select<string>(
      "function_id",
      "stage = ? AND function_id >= ? ORDER BY function_id LIMIT 1",
    ).pluck();
    this.#priorityBelow = select<number>(
      "priority",
      `${OF_FUNCTION} AND priority < ? ORDER BY priority DESC LIMIT 1`,
    ).pluck();
    this.#seqsAtPriority = select<number>(
      "seq",
      `${OF_FUNCTION} AND priority = ? AND seq > ? AND seq <= ? ORDER BY seq LIMIT +?`,
    ).pluck();
    this.#texts = database.prepare<Values>(`SELECT ${BODY}, headers, ${NOTES} FROM jobs WHERE seq = ?`).raw();
  }

  find(inboxId: number, key: KeyName, values: readonly (string | number)[]): JobRow[] {
    this.#taken = [];
    if (key === "id" && !this.#mayHoldAny(inboxId, values as string[])) return [];
    const statement = this.#find[key];
    if (key === "id" || key === "heldKey") for (const value of values) statement.get(inboxId, value);
    else forSpans(values as number[], (first, last) => statement.all(inboxId, first, last));
    return this.#taken;
  }

  range(inboxId: number, order: Order, range: Range): JobRow[] {
    const statement = this.#range[order];
    if (!statement) return this.find(inboxId, "seq", this.#oldest(inboxId, STAGE_CODES[order as Stage], range));
    this.#taken = [];
    statement.all(inboxId, range.after, range.upTo, range.limit);
    return this.#taken;
  }

  ready(inboxId: number, wanted: ReadonlySet<string> | undefined, limit: number): JobRow[] {
    const functions = this.readyFunctions(inboxId, wanted);
    if (functions.length === 1) {
      this.#taken = [];
      this.#front.all(inboxId, STAGE_CODES.ready, functions[0], limit);
      return this.#taken;
    }
    const seqs = functions
      .flatMap((name) => this.#rankedFront.all(inboxId, STAGE_CODES.ready, name, limit))
      .sort((a, b) => b[0] - a[0] || a[1] - b[1])
      .slice(0, limit)
      .map(([, seq]) => seq);
    return this.find(inboxId, "seq", seqs);
  }

  texts(seq: number): Texts {
    const small = this.smallTexts.get(seq);
    if (small) return small;
    const [body, headers, error, progress, result] = (this.#texts.get(seq) as Values).map((text) => text ?? undefined);
    return { body, headers, error, progress, result } as Texts;
  }

  /** New ids mostly sort after all the stored ones, which one search shows. */
  #mayHoldAny(inboxId: number, ids: readonly string[]): boolean {
    const lowest = ids.reduce((low, id) => (compareKeys(id, low) < 0 ? id : low));
    return this.#idFrom.get(inboxId, lowest) !== undefined;
  }

  #take(values: Values): void {
    const row = decode(values);
    const body = values.at(-1);
    if (body) this.smallTexts.set(row.seq, { body, headers: values.at(-2) ?? undefined } as Texts);
    this.#taken.push(row);
  }

  #oldest(inboxId: number, stage: number, { after, upTo, limit }: Range): number[] {
    let seqs: number[] = [];
    for (const name of distinctNames(this.#firstFunction, [inboxId, stage], Infinity)) {
      let priority = this.#priorityBelow.get(inboxId, stage, name, ABOVE_ALL_PRIORITIES);
      for (; priority !== undefined; priority = this.#priorityBelow.get(inboxId, stage, name, priority)) {
        const found = this.#seqsAtPriority.all(inboxId, stage, name, priority, after, upTo, limit);
        seqs = [...seqs, ...found].sort((a, b) => a - b).slice(0, limit);
      }
    }
    return seqs;
  }

  /** Walks whichever is shorter: the functions that have ready jobs, or those that are wanted. */
  readyFunctions(inboxId: number, wanted?: ReadonlySet<string>): string[] {
    const most = wanted ? wanted.size + 2 : Infinity;
    const present = distinctNames(this.#firstFunction, [inboxId, STAGE_CODES.ready], most);
    if (!wanted) return present;
    if (present.length === most) return [...new Set(wanted).add(NO_FUNCTION)];
    return present.filter((name) => name === NO_FUNCTION || wanted.has(name));
  }
}
