import { OrderedMap } from "@js-sdsl/ordered-map";
import type { Range } from "../row-store.ts";
import { compareTurns, type JobRow, KEYS, type KeyName, NO_FUNCTION, type Order, positionIn } from "../rows.ts";

/** The values whose keys are above `after`, or all, for as long as they pass a test. */
export function valuesIn<Key, Value>(
  map: OrderedMap<Key, Value>,
  after: Key | undefined,
  limit: number,
  passes: (value: Value) => boolean = () => true,
): Value[] {
  const values: Value[] = [];
  const end = map.end();
  for (const at = after === undefined ? map.begin() : map.upperBound(after); !at.equals(end); at.next()) {
    const value = at.pointer[1];
    if (values.length >= limit || !passes(value)) break;
    values.push(value);
  }
  return values;
}

/** `seq` tells apart the jobs that are due at the same time. */
type Place = [position: number, seq: number];

function comparePlaces(left: Place, right: Place): number {
  return left[0] - right[0] || left[1] - right[1];
}

function ordersOf({ stage, dueAt }: JobRow): Order[] {
  if (stage === "dead") return ["dead", "death", "latestDeath"];
  return dueAt === undefined ? [stage] : [stage, "dueAt"];
}

/** The jobs of one inbox, by every key and in every order. */
export class RowIndexes {
  readonly #byKey = Object.entries(KEYS).map(([name, of]) => ({ name, of, rows: new Map<unknown, JobRow>() }));
  readonly #byOrder: Partial<Record<Order, OrderedMap<Place, JobRow>>> = {};
  /** By function, so that a claim never meets a job that it cannot take. */
  readonly #ready = new Map<string, OrderedMap<JobRow, JobRow>>();

  find(key: KeyName, values: readonly unknown[]): JobRow[] {
    const rows = this.#byKey.find(({ name }) => name === key)?.rows;
    return values.map((value) => rows?.get(value)).filter((row) => row !== undefined);
  }

  range(order: Order, { after, upTo, limit }: Range): JobRow[] {
    const isInRange = (row: JobRow): boolean => (positionIn(order, row) as number) <= upTo;
    return valuesIn(this.#inOrder(order), [after, Infinity], limit, isInRange);
  }

  ready(functions: ReadonlySet<string> | undefined, limit: number): JobRow[] {
    return [...this.#ready]
      .filter(([name]) => name === NO_FUNCTION || functions?.has(name) !== false)
      .flatMap(([, rows]) => valuesIn(rows, undefined, limit));
  }

  readyFunctions(): string[] {
    return [...this.#ready.keys()];
  }

  protected add(row: JobRow): void {
    for (const { of, rows } of this.#byKey) if (of(row) !== undefined) rows.set(of(row), row);
    for (const order of ordersOf(row))
      this.#inOrder(order).setElement([positionIn(order, row) as number, row.seq], row);
    if (row.stage !== "ready") return;
    const rows = this.#ready.get(row.functionId) ?? new OrderedMap<JobRow, JobRow>([], compareTurns);
    rows.setElement(row, row);
    this.#ready.set(row.functionId, rows);
  }

  protected delete(row: JobRow): void {
    for (const { of, rows } of this.#byKey) rows.delete(of(row));
    for (const order of ordersOf(row))
      this.#inOrder(order).eraseElementByKey([positionIn(order, row) as number, row.seq]);
    const rows = row.stage === "ready" ? this.#ready.get(row.functionId) : undefined;
    if (rows?.eraseElementByKey(row) && rows.empty()) this.#ready.delete(row.functionId);
  }

  #inOrder(order: Order): OrderedMap<Place, JobRow> {
    this.#byOrder[order] ??= new OrderedMap<Place, JobRow>([], comparePlaces);
    return this.#byOrder[order];
  }
}
