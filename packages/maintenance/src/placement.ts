import { type AdapterKind, type Engine, EngineError, flag, type Inbox, type QueueAdapter, type z } from "@iii-ts/core";
import { warnOfDeparted } from "./departed.ts";
import { type OpenEntry, openEntriesOf } from "./entries.ts";
import { withKeeper } from "./keeper.ts";
import { describeHolding } from "./layout.ts";
import { findStrays, forgetCopies, type Stray } from "./strays.ts";

const MOST_NAMED = 10;

export const allowOtherData: z.ZodType<boolean> = flag()
  .default(false)
  .describe("Starts although the backend holds names that are not this entry's, as when other engines serve them.");

/** Such a record is about the backend that holds it, and so never goes to another. */
export function isAboutPlacement(name: string): boolean {
  return name.startsWith("placement/");
}

/** One sentence on what is where, and where the config wants it. */
export function describeStray({ holding, from, to, isOutdated }: Stray): string {
  const holds = `${from.label} holds`;
  if (isOutdated) return `${holds} an outdated copy of ${describeHolding(holding)}, which a migration left there.`;
  const taker = to ? to.label : "no entry";
  return `${holds} data of ${describeHolding(holding)}, which this config gives to ${taker}.`;
}

function refusalOf(strays: readonly Stray[]): EngineError {
  const problems = [...new Set(strays.map(describeStray))];
  const lines = problems.slice(0, MOST_NAMED);
  if (problems.length > MOST_NAMED) lines.push(`There are ${problems.length - MOST_NAMED} more.`);
  lines.push(
    strays.every(({ to }) => to)
      ? "Stop every engine, and move the data with this config: iii move"
      : "Give each name to an entry. Then stop every engine, and move the data with this config: iii move",
    "If the data is unwanted, or is the copy that iii migrate left behind, delete it instead: iii move --discard",
  );
  if (strays.some(({ from }) => from.backend.adapter.guarantees?.shared)) {
    lines.push("If engines with another config serve it, set allow_other_data: true on the entry that holds it.");
  }
  return new EngineError("DATA_ELSEWHERE", lines.join("\n"));
}

/** Has `to` collect for a subscription that is collecting in `from`, so that it misses nothing until its worker is back. */
export async function extendSubscription(from: OpenEntry, to: OpenEntry, inbox: Inbox): Promise<void> {
  const [source, target] = [from.queue, to.queue];
  if (!target?.inspect || !(await source?.inspect?.stats(inbox))?.collecting) return;
  if ((await target.inspect.stats(inbox))?.collecting) return;
  const serial = (await source?.transfer?.dump?.switches(inbox))?.serial;
  await (await target.subscribe(inbox, async () => ({ type: "release", interrupted: false }), { serial })).close();
  await from.layout.share?.(inbox, from, to);
}

/** An inbox with no job holds up no start, but its pause and its subscription follow its name. */
async function carryOver({ from, to, inbox, isOutdated }: Stray): Promise<void> {
  if (!to || !inbox || isOutdated) return;
  const source = from.queue as QueueAdapter;
  if ("topic" in inbox) await extendSubscription(from, to, inbox);
  const isPaused = (await source.inspect?.stats(inbox))?.paused;
  if (isPaused) await to.queue?.control?.setPaused(inbox, true);
  // Engines that still have the old config may need it as it is.
  if (await source.transfer?.isOpenElsewhere()) return;
  if (isPaused) await source.control?.setPaused(inbox, false);
  if ("topic" in inbox) await source.unsubscribe(inbox);
}

/**
 * Refuses a start that would hide data, because the config gives its name to another entry or to none.
 * Each entry calls it once it is open. The last one's call checks them all, and gives them.
 */
export async function checkPlacement(engine: Engine, kind: AdapterKind): Promise<OpenEntry[]> {
  const entries = await withKeeper(openEntriesOf(engine, kind));
  const strays = await findStrays(entries);
  const withData = strays.filter(({ isEmpty }) => !isEmpty);
  if (withData.length > 0) throw refusalOf(withData);
  for (const stray of strays) await carryOver(stray);
  for (const entry of entries) await forgetCopies(entry);
  await warnOfDeparted(entries, engine.log);
  return entries;
}
