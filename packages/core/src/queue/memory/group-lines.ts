import { OrderedMap } from "@js-sdsl/ordered-map";
import type { Row } from "./row.ts";

/** The jobs of each group in enqueue order. A job with no group is always at the head. */
export class GroupLines {
  readonly #lines = new Map<string, OrderedMap<number, Row>>();

  join(row: Row): void {
    const { group } = row.job;
    if (group === undefined) return;
    const line = this.#lines.get(group) ?? new OrderedMap<number, Row>();
    line.setElement(row.sequence, row);
    this.#lines.set(group, line);
  }

  /** Gives the job that is now at the head in its place, if any. */
  leave(row: Row): Row | undefined {
    const line = this.#lineOf(row);
    const wasHead = this.isHead(row);
    if (!line?.eraseElementByKey(row.sequence)) return undefined;
    if (line.empty()) this.#lines.delete(row.job.group as string);
    return wasHead ? line.front()?.[1] : undefined;
  }

  isHead(row: Row): boolean {
    return row.job.group === undefined || this.#lineOf(row)?.front()?.[1] === row;
  }

  holds(row: Row): boolean {
    return this.#lineOf(row)?.getElementByKey(row.sequence) === row;
  }

  #lineOf({ job }: Row): OrderedMap<number, Row> | undefined {
    return job.group === undefined ? undefined : this.#lines.get(job.group);
  }
}
