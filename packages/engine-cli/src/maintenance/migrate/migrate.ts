import { findStrays, isKept, markCopied, openEntry, scopesOf } from "@iii-ts/maintenance";
import { describeFailure, Failure } from "../../failure.ts";
import { note, type OutputOptions, report } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { type Column, Table } from "../../terminal/table.ts";
import { byWorker, isInUse, OpenBackends, plannedEntriesOf } from "../deployment.ts";
import { Misfits } from "./capacity.ts";
import { type Cargo, shipments } from "./shipments.ts";
import { isFillable, openStores, type Stores } from "./stores.ts";
import { Target } from "./target.ts";

type Update = (text: string) => void;
type Row = ReturnType<typeof rowOf>;

const COLUMNS: Column<Row>[] = [
  { title: "KEYS", cell: (row) => row.keys, align: "right" },
  { title: "PENDING", cell: (row) => row.pending, align: "right" },
  { title: "DEAD", cell: (row) => row.dead, align: "right" },
  { title: "RESULTS", cell: (row) => row.results, align: "right" },
  { title: "VERIFIED BY", cell: (row) => row.verified_by },
  { title: "TARGET", cell: (row) => row.target },
];

function rowOf({ store, expected, verifiedBy }: Target) {
  const [pending, dead, done] = [expected.count("pending"), expected.count("dead"), expected.count("done")];
  const results = store.queue?.control ? done : 0;
  return { target: store.label, keys: expected.keys, pending, dead, results, verified_by: verifiedBy };
}

function sizeOf(cargo: Cargo): number {
  if ("record" in cargo) return 0;
  return "scope" in cargo ? cargo.entries.length : cargo.jobs.length;
}

/** Reads the sources once without writing, to make every refusal up front. Gives how many items will move. */
async function survey(stores: Stores, targets: readonly Target[], update: Update): Promise<number> {
  const misfits = new Misfits();
  let total = 0;
  for await (const shipment of shipments(stores)) {
    misfits.check(shipment);
    targets.find(({ store }) => store === shipment.target)?.expected.add(shipment);
    total += sizeOf(shipment);
    update(`Checking: ${total.toLocaleString("en-US")} keys and jobs so far`);
  }
  await misfits.checkOutgoing(stores);
  misfits.refuseAny();
  for (const target of targets) await target.refuseOtherData();
  return total;
}

async function copy(stores: Stores, targets: readonly Target[], total: number, update: Update): Promise<void> {
  update("Preparing the targets");
  for (const target of targets) await target.markAndClear();
  let copied = 0;
  for await (const shipment of shipments(stores)) {
    await targets.find(({ store }) => store === shipment.target)?.write(shipment);
    copied += sizeOf(shipment);
    update(`Copying: ${copied.toLocaleString("en-US")} of ${total.toLocaleString("en-US")} keys and jobs`);
  }
  for (const target of targets) {
    update(`Verifying ${target.store.label}`);
    const difference = await target.difference();
    if (difference) throw new Failure(`The copy of ${difference} in ${target.store.label} differs from the source.`);
  }
  for (const source of stores.sources) {
    if (await isInUse(source)) throw new Failure(`An engine started on ${source.label} meanwhile. Stop it.`);
  }
  // A run that ends in this loop leaves targets that the next one must recognise as complete, which takes their content.
  const byCounts = (target: Target): number => Number(target.verifiedBy === "counts");
  for (const target of targets.toSorted((left, right) => byCounts(left) - byCounts(right))) await target.unmark();
}

async function warningsOf({ store }: Target): Promise<string[]> {
  const { label, backend, layout } = store;
  const orphaned = (await scopesOf(store)).filter((scope) => layout.isOrphaned?.(scope));
  const warnings = orphaned.map(
    (scope) => `Warning: no worker of --to uses the records in ${scope}. They were copied to ${label}, and wait there.`,
  );
  // A verified copy reads as safe, and its source may be deleted before an engine reports what the target survives.
  const { survives, notes = [] } = backend.adapter.guarantees ?? {};
  if (survives === "nothing")
    warnings.push([`Warning: ${label} may lose the copy when it restarts.`, ...notes].join(" "));
  return warnings;
}

/** A backend that stays keeps what was copied out of it, as the way back. No engine must take that for hidden data. */
async function markCopies({ targets }: Stores): Promise<void> {
  const underNewConfig = targets.flatMap(({ to, backend }) => (to ? openEntry(to, to.terms, backend) : []));
  for (const entries of await byWorker(underNewConfig)) {
    for (const stray of await findStrays(entries)) {
      const source = targets.find(({ backend }) => backend === stray.from.backend);
      // The workers' records are never copied out of a backend that stays.
      if (source?.from?.terms.owns(stray.holding) && !isKept(stray.holding)) await markCopied(stray);
    }
  }
}

/** `iii migrate`. */
export async function migrate(options: OutputOptions & { from: string; to: string }): Promise<void> {
  const [from, to] = [await plannedEntriesOf(options.from), await plannedEntriesOf(options.to, "migrate")];
  const opened = new OpenBackends();
  const { rows, unchanged, warnings } = await withProgress("Opening the backends", async (update) => {
    const stores = await openStores(opened, from, to);
    const targets = stores.targets.filter(isFillable).map((store) => new Target(store));
    const total = await survey(stores, targets, update);
    const unfinished = targets.filter(({ isDone }) => !isDone);
    if (unfinished.length > 0) {
      await copy(stores, unfinished, total, update).catch((error) => {
        throw new Failure(
          `${describeFailure(error)}\nThe migration has not finished, and the source is intact. Run it again.`,
        );
      });
    }
    await markCopies(stores);
    return {
      rows: targets.map(rowOf),
      unchanged: stores.sources.filter(({ to }) => to).map(({ label }) => label),
      warnings: (await Promise.all(targets.map(warningsOf))).flat(),
    };
  }).finally(() => opened.closeAll());
  await report(
    options,
    { targets: rows, unchanged },
    ...new Table(COLUMNS).lines(rows),
    ...unchanged.map((label) => `Left as it is: ${label}`),
    `The copy is complete, and the source still has its data. From now on, run only: iii --config ${options.to}`,
  );
  note(...warnings);
}
