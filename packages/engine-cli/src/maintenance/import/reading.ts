import { describeHolding, type Holding, type OpenEntry } from "@iii-ts/maintenance";
import { MIB } from "@iii-ts/protocol";
import type { Findings } from "./findings.ts";
import type { Choices } from "./names.ts";

const PAGE = { items: 1000, bytes: 4 * MIB };

/** One pass over a part of iii's data. */
export interface Reading {
  /** The entries of the part's kind. */
  entries: readonly OpenEntry[];
  choices: Choices;
  findings: Findings;
}

/** The entry where an engine will look for `holding`. Throws unless it can be imported into. */
export function targetOf(holding: Holding, { entries }: Reading): OpenEntry {
  const target = entries.find(({ owns }) => owns(holding));
  if (!target) throw new Error(`No entry takes ${describeHolding(holding)}. Add one that does.`);
  if (target.outlastsEngine && target.transfer?.dump && target.queue?.records) return target;
  throw new Error(
    `It belongs in ${target.label}, which cannot be imported into. Use file, redis or postgres, unwrapped.`,
  );
}

export async function* inPages<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  lengthOf: (item: Item) => number,
): AsyncGenerator<Item[]> {
  let [page, bytes]: [Item[], number] = [[], 0];
  for await (const item of items) {
    bytes += lengthOf(item);
    if (page.push(item) < PAGE.items && bytes < PAGE.bytes) continue;
    yield page;
    [page, bytes] = [[], 0];
  }
  if (page.length > 0) yield page;
}
