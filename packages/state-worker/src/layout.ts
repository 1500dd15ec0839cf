import type { Engine, JsonText, Subscription } from "@iii-ts/core";
import { scanAll } from "@iii-ts/core/worker";
import { isEphemeral, originOf } from "@iii-ts/jobs";
import { extendSubscription, type Holding, isSameEntry, type Layout, type OpenEntry } from "@iii-ts/maintenance";
import { type Declaration, declarationsOf, scopeOf, splitTag } from "@iii-ts/store";
import { WritePipeline } from "./pipeline/write-pipeline.ts";
import { jobsIn, RELAY_INBOX } from "./relay/parcel.ts";
import { isRuled, type Rule } from "./rules/rule.ts";
import { isReserved, RESERVED } from "./scopes.ts";
import { shardIndexOf, tagOf } from "./shards/tags.ts";
import { storedRuleKey, storingRule } from "./stores/stored-rules.ts";

const OWN_SCOPES: readonly string[] = Object.values(RESERVED);

/** The scope that a rule, an event or a tagged idempotency record names. A rule on all scopes names none. */
function scopeIn(text: JsonText): Holding | undefined {
  const { scope }: Partial<Rule> = JSON.parse(text);
  return scope === undefined ? undefined : { scope };
}

async function ruleIn({ state }: OpenEntry, inbox: Subscription): Promise<JsonText | undefined> {
  return (await state?.transactional?.read([storedRuleKey(originOf(inbox))], Infinity))?.entries[0]?.value;
}

async function shareRule(inbox: Subscription, from: OpenEntry, to: OpenEntry): Promise<void> {
  const [rule, store] = [await ruleIn(from, inbox), to.state?.transactional];
  if (rule === undefined || !store || (await ruleIn(to, inbox)) !== undefined) return;
  await new WritePipeline(store, false).submit(storingRule(originOf(inbox), rule));
}

/** Which of several entries has what. A reserved scope or an inbox that is not this worker's own is another worker's. */
export function stateLayout(engine: Engine): Layout {
  const declarations = declarationsOf(engine);
  const declarationOf = (scope: string): Declaration | undefined =>
    declarations.find((each) => scopeOf(each) === splitTag(scope)[0]);
  return {
    placeOfScope: (scope) => (OWN_SCOPES.includes(scope) ? "every" : { scope }),
    holdingOfValue: (scope, value) =>
      scope === RESERVED.triggers || scope === RESERVED.taggedIdempotency ? scopeIn(value) : undefined,
    shardOf: (scope, count) =>
      shardIndexOf(isReserved(scope) ? (splitTag(scope)[1] ?? declarationOf(scope)?.tag) : tagOf(scope), count),
    keptScopes: () => declarations.map(scopeOf),
    async placeOfInbox(inbox, entry) {
      // Parcels, and events whose rule has ended, are delivered from any store.
      if ("queue" in inbox) return "any";
      if (isRuled(inbox.topic)) {
        const rule = await ruleIn(entry, inbox);
        return rule === undefined ? "any" : (scopeIn(rule) ?? "every");
      }
      const [kind, tag] = splitTag(inbox.topic.split(":")[0] ?? "");
      const scope = scopeOf(declarations.find((declared) => declared.kind === kind) ?? { records: kind });
      return { scope: tag === undefined ? scope : `${scope}{${tag}}` };
    },
    holdingOfJob: (inbox, { body }) => ("topic" in inbox ? scopeIn(body) : undefined),
    // An idempotency record does not name all the scopes that its transaction wrote.
    companionScopes: [RESERVED.idempotency, RESERVED.taggedIdempotency],
    share: async (inbox, from, to) => ("topic" in inbox ? shareRule(inbox, from, to) : undefined),
    async *outgoingJobs(dump) {
      for await (const parcels of dump.jobs(RELAY_INBOX))
        yield* parcels.filter(({ status }) => status === "pending").flatMap(jobsIn);
    },
    prefersTarget: (scope) => declarationOf(scope)?.prefersTarget ?? false,
    isOrphaned: (scope) => isReserved(scope) && !declarationOf(scope),
  };
}

/** A trigger on all scopes also collects the changes of an entry that was added while its worker was away. */
export async function extendTriggers(entries: readonly OpenEntry[]): Promise<void> {
  for (const from of entries) {
    const store = from.state?.transactional;
    const others = entries.filter((other) => other.storeId !== from.storeId && !isSameEntry(other, from));
    if (!store || others.length === 0) continue;
    for await (const { value } of scanAll(store, RESERVED.triggers, "")) {
      const { scope, inbox }: Rule = JSON.parse(value);
      if (scope === undefined && !isEphemeral(inbox))
        for (const to of others) await extendSubscription(from, to, inbox);
    }
  }
}
