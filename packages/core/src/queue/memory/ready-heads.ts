import { OrderedMap } from "@js-sdsl/ordered-map";
import type { Row } from "./row.ts";

function compareTurns(left: Row, right: Row): number {
  return (right.job.priority ?? 0) - (left.job.priority ?? 0) || left.sequence - right.sequence;
}

/** The jobs that could start now, by function, so that a claim never meets one that it cannot take. */
export class ReadyHeads {
  readonly #byFunction = new Map<string | undefined, OrderedMap<Row, Row>>();

  add(row: Row): void {
    const rows = this.#byFunction.get(row.job.functionId) ?? new OrderedMap<Row, Row>([], compareTurns);
    rows.setElement(row, row);
    this.#byFunction.set(row.job.functionId, rows);
  }

  delete(row: Row): void {
    const rows = this.#byFunction.get(row.job.functionId);
    if (rows?.eraseElementByKey(row) && rows.empty()) this.#byFunction.delete(row.job.functionId);
  }

  /** The job whose turn it is, among those for `functions` and those that name no function. */
  next(functions: ReadonlySet<string> | undefined): Row | undefined {
    let best: Row | undefined;
    for (const [functionId, rows] of this.#byFunction) {
      if (functionId !== undefined && functions?.has(functionId) === false) continue;
      const row = rows.front()?.[1];
      if (row && (!best || compareTurns(row, best) < 0)) best = row;
    }
    return best;
  }
}
