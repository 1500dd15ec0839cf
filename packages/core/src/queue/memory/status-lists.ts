import type { JobStatus } from "@iii-ts/protocol";
import { OrderedMap } from "@js-sdsl/ordered-map";
import type { Page, PageRequest } from "../adapter.ts";
import type { Row } from "./row.ts";

/** The jobs of each status, for counting and paging. */
export class StatusLists {
  readonly #lists: Record<JobStatus, OrderedMap<number, Row>> = {
    waiting: new OrderedMap(),
    delayed: new OrderedMap(),
    running: new OrderedMap(),
    dead: new OrderedMap(),
    done: new OrderedMap(),
  };

  add(row: Row): void {
    this.#lists[row.status].setElement(row.listedAt, row);
  }

  delete(row: Row): void {
    this.#lists[row.status].eraseElementByKey(row.listedAt);
  }

  count(status: JobStatus): number {
    return this.#lists[status].size();
  }

  all(status: JobStatus): Row[] {
    return Array.from(this.#lists[status], ([, row]) => row);
  }

  page(status: JobStatus, { cursor, limit, maxBytes }: PageRequest): Page<Row> {
    const list = this.#lists[status];
    const end = list.end();
    const items: Row[] = [];
    let bytes = 0;
    for (const at = cursor ? list.upperBound(Number(cursor)) : list.begin(); !at.equals(end); at.next()) {
      const last = items.at(-1);
      if (last && (items.length >= limit || bytes >= maxBytes)) return { items, cursor: String(last.listedAt) };
      const row = at.pointer[1];
      items.push(row);
      bytes += row.job.body.length;
    }
    return { items };
  }
}
