import type { Guarantees, Inbox, StateAdapter, Transactional } from "@iii-ts/core";
import { type Backend, endsWithEngine, type Holding, scanAll } from "@iii-ts/core/worker";
import { isEphemeral, originOf } from "@iii-ts/jobs";
import { extendBinding, type Home } from "@iii-ts/maintenance";
import { WritePipeline } from "./pipeline/write-pipeline.ts";
import { isReserved, RESERVED } from "./scopes.ts";
import { EPOCH_KEY, logRuleChange } from "./stores/rule-log.ts";
import { storedRuleKey } from "./stores/stored-rules.ts";
import type { Rule } from "./triggers/rule.ts";
import { TOPIC_PREFIX } from "./triggers/state-trigger.ts";

// Which of several entries keeps what. The engine and the commands that move data go by the same answers.

/** The scopes of other workers. One entry, the keeper, has them. Each entry has the other reserved scopes for itself. */
const KEPT_SCOPES: readonly string[] = [RESERVED.schedules, RESERVED.queues];
const SURVIVAL: readonly Guarantees["survives"][] = ["nothing", "unknown", "process-kill", "power-loss"];

function storeOf({ backend }: Pick<Home, "backend">): Transactional | undefined {
  return (backend.adapter as StateAdapter).transactional;
}

/** A shared store comes first, because engines that each kept a schedule would each run it. Ties go to the first. */
export function mostDurable<Entry extends { backend: Backend }>(entries: readonly Entry[]): Entry | undefined {
  const rankOf = ({ backend }: Entry): number => {
    const { survives = "unknown", shared } = backend.adapter.guarantees ?? {};
    return SURVIVAL.indexOf(survives) + (shared ? SURVIVAL.length : 0);
  };
  return entries.filter(storeOf).sort((left, right) => rankOf(right) - rankOf(left))[0];
}

/** The records stay where they are, so that no change of the config's order starts the schedules afresh. */
async function keeperAmong(entries: readonly Home[]): Promise<Home | undefined> {
  for (const scope of entries.length > 1 ? KEPT_SCOPES : []) {
    for (const entry of entries) {
      const store = storeOf(entry);
      if (!store || endsWithEngine(entry.backend.adapter.guarantees)) continue;
      if (!(await scanAll(store, scope, "").next()).done) return entry;
    }
  }
  return mostDurable(entries);
}

async function ruleIn(home: Home, inbox: Inbox): Promise<string | undefined> {
  if ("queue" in inbox) return undefined;
  return (await storeOf(home)?.read([storedRuleKey(originOf(inbox))], Infinity))?.entries[0]?.value;
}

/** Parcels, and the events of a trigger on all scopes, are delivered from any store. */
async function holdingOf(home: Home, inbox: Inbox): Promise<Holding | undefined> {
  if ("topic" in inbox && !inbox.topic.startsWith(TOPIC_PREFIX)) return { scope: RESERVED.schedules };
  const { scope }: Partial<Rule> = JSON.parse((await ruleIn(home, inbox)) ?? "{}");
  return scope === undefined ? undefined : { scope };
}

async function shareRule(from: Home, inbox: Inbox, to: Home): Promise<void> {
  const [rule, store] = [await ruleIn(from, inbox), storeOf(to)];
  if (rule === undefined || !store || "queue" in inbox) return;
  const key = storedRuleKey(originOf(inbox));
  await new WritePipeline(store, false).submit({
    keys: [key, EPOCH_KEY],
    apply(draft) {
      if (draft.get(key)) return;
      draft.put(key, rule);
      logRuleChange(draft, key.key, rule);
    },
  });
}

/** Completes the entries, in the same order, with what only this worker knows about its data. */
export async function stateHomes(entries: readonly Home[]): Promise<{ homes: Home[]; keeper: Home | undefined }> {
  const keeper = await keeperAmong(entries);
  const homes = entries.map(
    (entry): Home => ({
      ...entry,
      owns(holding) {
        if (!("scope" in holding && isReserved(holding.scope))) return entry.owns(holding);
        return entry === keeper || !KEPT_SCOPES.includes(holding.scope);
      },
      holdingOf: (inbox) => holdingOf(entry, inbox),
      share: (inbox, to) => shareRule(entry, inbox, to),
    }),
  );
  return { homes, keeper };
}

/** A trigger on all scopes also collects the changes of an entry that was added while its worker was away. */
export async function extendTriggers(homes: readonly Home[]): Promise<void> {
  for (const from of homes) {
    const store = storeOf(from);
    const others = homes.filter(({ storeId }) => storeId !== from.storeId);
    if (!store || others.length === 0) continue;
    for await (const { value } of scanAll(store, RESERVED.rules, "")) {
      const { scope, inbox }: Rule = JSON.parse(value);
      if (scope === undefined && !isEphemeral(inbox)) for (const to of others) await extendBinding(from, to, inbox);
    }
  }
}
