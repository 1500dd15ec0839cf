import { RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import {
  describeHolding,
  describeStray,
  findStrays,
  forgetCopies,
  type Home,
  labelOf,
  type Stray,
} from "@iii-ts/maintenance";
import { RESERVED } from "@iii-ts/state-worker";
import { describeFailure, Failure } from "../../failure.ts";
import { type ConfirmOptions, confirm } from "../../terminal/confirm.ts";
import { note, type OutputOptions, report } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { OpenSites, sitesOf } from "../deployment.ts";
import { Misfits } from "../migrate/capacity.ts";
import { refusal, type Store } from "../migrate/stores.ts";
import { openEntries } from "./entries.ts";
import { checkJobs, moveJobs } from "./jobs.ts";
import { checkKeys, copyKeys, deleteKeys, type Preference } from "./keys.ts";
import { copyRecords } from "./records.ts";

type Options = OutputOptions & ConfirmOptions & { config?: string; discard?: boolean; prefer?: Preference };
type Entries = Awaited<ReturnType<typeof openEntries>>;
type Move = Stray & { to: Home };

/** What became of one scope or inbox. No `to` means that it was deleted. */
interface Step {
  what: string;
  from: string;
  to?: string;
  keys?: number;
  jobs?: number;
}

async function straysOf({ workers }: Entries): Promise<Stray[]> {
  return (await Promise.all(workers.map(findStrays))).flat();
}

/** The engine's records in the target are the ones that it has been using. */
function preferenceFor(scope: string, { prefer }: Options): Preference | undefined {
  return scope.startsWith(RESERVED_SCOPE_PREFIX) ? "target" : prefer;
}

async function discard({ holding, inbox, from }: Stray, source: Store): Promise<Step> {
  const step = { what: describeHolding(holding), from: source.label };
  if (!inbox) return { ...step, keys: await deleteKeys((holding as { scope: string }).scope, from) };
  const { waiting = 0, delayed = 0, running = 0, dead = 0 } = (await source.queue?.inspect?.stats(inbox)) ?? {};
  await source.queue?.inspect?.remove(inbox);
  return { ...step, jobs: waiting + delayed + running + dead };
}

async function check(strays: readonly Stray[], { storeAt }: Entries, options: Options): Promise<Move[]> {
  const misfits = new Misfits();
  for (const stray of strays) {
    const { holding, inbox, from, to } = stray;
    if (!to) throw refusal(`${describeStray(stray)} Give it to one, or delete it with --discard.`);
    if (!storeAt(to).outlastsEngine)
      throw refusal(`${describeStray(stray)} That keeps nothing once this command ends.`);
    if (inbox) await checkJobs(inbox, storeAt(from), storeAt(to), misfits);
    else if ("scope" in holding) await checkKeys(holding.scope, from, to, preferenceFor(holding.scope, options));
  }
  misfits.refuseAny();
  return strays as Move[];
}

async function moveAll(moves: readonly Move[], { storeAt }: Entries, options: Options): Promise<Step[]> {
  const steps: Step[] = [];
  const routes = new Set<string>();
  for (const { holding, inbox, from, to } of moves) {
    const step = { what: describeHolding(holding), from: labelOf(from.backend), to: labelOf(to.backend) };
    const route = JSON.stringify([from.storeId, to.storeId]);
    if (!routes.has(route)) {
      routes.add(route);
      await copyRecords(from, to);
      // An idempotency record does not say which scopes its transaction wrote, so all of them go along.
      if ("scope" in holding && storeAt(to).queue) await copyKeys(RESERVED.idempotency, from, to, "target");
    }
    if (inbox) {
      await from.share?.(inbox, to);
      steps.push({ ...step, jobs: await moveJobs(inbox, storeAt(from), storeAt(to)) });
    } else if ("scope" in holding) {
      await copyKeys(holding.scope, from, to, preferenceFor(holding.scope, options));
      steps.push({ ...step, keys: await deleteKeys(holding.scope, from) });
    }
  }
  return steps;
}

async function settle(entries: Entries, options: Options): Promise<Step[]> {
  const all = await straysOf(entries);
  const strays = all.filter(({ isEmpty, isOutdated }) => !isEmpty && !isOutdated);
  const unwanted = all.filter(({ isOutdated }) => isOutdated);
  if (options.discard && strays.length > 0) {
    await confirm(options, `${[...new Set(strays.map(describeStray))].join(" ")} This deletes it for good.`);
    unwanted.push(...strays.splice(0));
  }
  const steps: Step[] = [];
  for (const stray of unwanted) steps.push(await discard(stray, entries.storeAt(stray.from)));
  for (const home of entries.workers.flat()) await forgetCopies(home);
  const moves = await withProgress("Checking", () => check(strays, entries, options));
  try {
    steps.push(...(await withProgress("Moving", () => moveAll(moves, entries, options))));
    const left = (await straysOf(entries)).find(({ isEmpty }) => !isEmpty);
    if (left) throw new Error(`${describeStray(left)} Its delayed jobs can leave that backend only once they are due.`);
  } catch (error) {
    throw new Failure(`${describeFailure(error)}\nThe move has not finished, and nothing is lost. Run it again.`);
  }
  for (const source of new Set(moves.map(({ from }) => entries.storeAt(from)))) {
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
  const sites = await sitesOf(options.config);
  const opened = new OpenSites();
  const steps = await openEntries(opened, sites)
    .then((entries) => settle(entries, options))
    .finally(() => opened.closeAll());
  await report(options, { steps }, ...steps.map(lineOf), "Everything is where this config looks for it.");
}
