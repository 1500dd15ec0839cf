import { OrderedMap } from "@js-sdsl/ordered-map";
import type { Row } from "./row.ts";

/** The jobs of each group in enqueue order. A job with no group is always at the head. */
export class GroupLines {
  readonly #lines = new Map<string, OrderedMap<number, Row>>();
  /** The places of the jobs that were put ahead of older ones. */
  readonly #earlyPlaces = new Map<Row, number>();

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
    if (!line?.eraseElementByKey(this.#placeOf(row))) return undefined;
    this.#earlyPlaces.delete(row);
    if (line.empty()) this.#lines.delete(row.job.group as string);
    return wasHead ? line.front()?.[1] : undefined;
  }

  /** Moves a job that is in line ahead of all others. */
  putFirst(row: Row): void {
    const line = this.#lineOf(row);
    const [firstPlace, first] = line?.front() ?? [0];
    if (!line || first === row) return;
    line.eraseElementByKey(this.#placeOf(row));
    const place = Math.min(firstPlace, 0) - 1;
    this.#earlyPlaces.set(row, place);
    line.setElement(place, row);
  }

  /** The head of this job's group. */
  headOf(row: Row): Row | undefined {
    return this.#lineOf(row)?.front()?.[1];
  }

  isHead(row: Row): boolean {
    return row.job.group === undefined || this.headOf(row) === row;
  }

  holds(row: Row): boolean {
    return this.#lineOf(row)?.getElementByKey(this.#placeOf(row)) === row;
  }

  #placeOf(row: Row): number {
    return this.#earlyPlaces.get(row) ?? row.sequence;
  }

  #lineOf({ job }: Row): OrderedMap<number, Row> | undefined {
    return job.group === undefined ? undefined : this.#lines.get(job.group);
  }
}
