import {
  describeHolding,
  describeStray,
  findStrays,
  forgetCopies,
  isAboutPlacement,
  type OpenEntry,
  type Stray,
} from "@iii-ts/maintenance";
import { describeFailure, Failure } from "../../failure.ts";
import { type ConfirmOptions, confirm } from "../../terminal/confirm.ts";
import { note, type OutputOptions, report } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { OpenBackends, plannedEntriesOf, refusal } from "../deployment.ts";
import { Misfits } from "../migrate/capacity.ts";
import { StoredScope } from "../stored-scope.ts";
import { checkJobs, moveJobs } from "./jobs.ts";
import { checkKeys, copyKeys, type Preference } from "./keys.ts";

type Options = OutputOptions & ConfirmOptions & { config?: string; discard?: boolean; prefer?: Preference };
type Move = Stray & { to: OpenEntry };

/** What became of one scope or inbox. No `to` means that it was deleted. */
interface Step {
  what: string;
  from: string;
  to?: string;
  keys?: number;
  jobs?: number;
}

async function straysOf(workers: OpenEntry[][]): Promise<Stray[]> {
  return (await Promise.all(workers.map(findStrays))).flat();
}

function preferenceFor(scope: string, { layout }: OpenEntry, { prefer }: Options): Preference | undefined {
  return layout.prefersTarget?.(scope) ? "target" : prefer;
}

async function discard({ holding, inbox, from }: Stray): Promise<Step> {
  const step = { what: describeHolding(holding), from: from.label };
  if (!inbox) return { ...step, keys: await new StoredScope(from, (holding as { scope: string }).scope).clear() };
  const { waiting = 0, delayed = 0, running = 0, dead = 0 } = (await from.queue?.inspect?.stats(inbox)) ?? {};
  await from.queue?.inspect?.remove(inbox);
  return { ...step, jobs: waiting + delayed + running + dead };
}

async function check(strays: readonly Stray[], options: Options): Promise<Move[]> {
  const misfits = new Misfits();
  for (const stray of strays) {
    const { holding, inbox, from, to } = stray;
    if (!to) throw refusal(`${describeStray(stray)} Give it to one, or delete it with --discard.`);
    if (!to.outlastsEngine) throw refusal(`${describeStray(stray)} That keeps nothing once this command ends.`);
    if (inbox) await checkJobs(inbox, from, to, misfits);
    else if ("scope" in holding) await checkKeys(holding.scope, from, to, preferenceFor(holding.scope, from, options));
  }
  misfits.refuseAny();
  return strays as Move[];
}

/** Copies the stored settings of the names that `to` takes, unless it has its own. */
async function copyRecords(from: OpenEntry, to: OpenEntry): Promise<void> {
  const [source, target] = [from.queue?.records, to.queue?.records];
  if (!source || !target) return;
  const present = await target.list("");
  for (const [name, value] of await source.list("")) {
    const holding = from.layout.holdingOfRecord?.(name);
    const isWanted = holding ? to.owns(holding) : !isAboutPlacement(name);
    if (isWanted && !present.has(name)) await target.put(name, value);
  }
}

async function moveAll(moves: readonly Move[], options: Options): Promise<Step[]> {
  const steps: Step[] = [];
  const routes = new Set<string>();
  for (const { holding, inbox, from, to } of moves) {
    const step = { what: describeHolding(holding), from: from.label, to: to.label };
    const route = JSON.stringify([from.storeId, to.storeId]);
    if (!routes.has(route)) {
      routes.add(route);
      await copyRecords(from, to);
      const companions = "scope" in holding && to.queue ? from.layout.companionScopes : undefined;
      for (const scope of companions ?? []) await copyKeys(scope, from, to, "target");
    }
    if (inbox) {
      await from.layout.share?.(inbox, from, to);
      steps.push({ ...step, jobs: await moveJobs(inbox, from, to) });
    } else if ("scope" in holding) {
      await copyKeys(holding.scope, from, to, preferenceFor(holding.scope, from, options));
      steps.push({ ...step, keys: await new StoredScope(from, holding.scope).clear() });
    }
  }
  return steps;
}

async function settle(workers: OpenEntry[][], options: Options): Promise<Step[]> {
  const all = await straysOf(workers);
  const strays = all.filter(({ isEmpty, isOutdated }) => !isEmpty && !isOutdated);
  const unwanted = all.filter(({ isOutdated }) => isOutdated);
  if (options.discard && strays.length > 0) {
    await confirm(options, `${[...new Set(strays.map(describeStray))].join(" ")} This deletes it for good.`);
    unwanted.push(...strays.splice(0));
  }
  const steps: Step[] = [];
  for (const stray of unwanted) steps.push(await discard(stray));
  for (const entry of workers.flat()) await forgetCopies(entry);
  const moves = await withProgress("Checking", () => check(strays, options));
  try {
    steps.push(...(await withProgress("Moving", () => moveAll(moves, options))));
    const left = (await straysOf(workers)).find(({ isEmpty }) => !isEmpty);
    if (left) throw new Error(`${describeStray(left)} Its delayed jobs can leave that backend only once they are due.`);
  } catch (error) {
    throw new Failure(`${describeFailure(error)}\nThe move has not finished, and nothing is lost. Run it again.`);
  }
  for (const source of new Set(moves.map(({ from }) => from))) {
    if (!(await source.transfer?.holdsUncounted?.())) continue;
    note(`Warning: ${source.label} has delayed jobs, which it cannot list. Once they are due, run iii move again.`);
  }
  return steps;
}

function lineOf({ what, from, to, keys, jobs }: Step): string {
  const amount = keys === undefined ? `jobs: ${jobs}` : `keys: ${keys}`;
  return to ? `Moved ${what} from ${from} to ${to} (${amount}).` : `Deleted ${what} from ${from} (${amount}).`;
}

/** `iii move`. Until it has finished, an engine with the config keeps refusing to start. */
export async function move(options: Options): Promise<void> {
  const entries = await plannedEntriesOf(options.config);
  const opened = new OpenBackends();
  const steps = await opened
    .openAll(entries)
    .then((workers) => settle(workers, options))
    .finally(() => opened.closeAll());
  await report(options, { steps }, ...steps.map(lineOf), "Everything is where this config looks for it.");
}
