import { randomUUID } from "node:crypto";
import type { StateAdapter } from "@iii-ts/core";
import { RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import { describeHolding, type OpenEntry } from "@iii-ts/maintenance";
import { refusal } from "../deployment.ts";
import { StoredScope } from "../stored-scope.ts";

/** Which value stays of a key that both backends have. */
export type Preference = "source" | "target";

/** Two adapters that do not say where their data is may reach the same, and a move would then delete it. */
async function refuseSameData(from: OpenEntry, to: OpenEntry): Promise<void> {
  const [source, target] = [from.state, to.state] as [StateAdapter, StateAdapter];
  const [scope, key] = [`${RESERVED_SCOPE_PREFIX}probe`, randomUUID()];
  await source.set(scope, key, "0");
  const isSame = (await target.get(scope, key).catch(() => undefined)) !== undefined;
  await source.delete(scope, key);
  if (isSame) throw refusal(`Two entries reach the data of ${from.label}. Set allow_other_data: true on both.`);
}

/** Makes every refusal that moving the scope could meet. */
export async function checkKeys(
  scope: string,
  from: OpenEntry,
  to: OpenEntry,
  prefer: Preference | undefined,
): Promise<void> {
  await refuseSameData(from, to);
  const target = new StoredScope(to, scope);
  for await (const page of new StoredScope(from, scope).pages()) {
    if (!to.state?.transactional && page.some(({ expiresAt }) => expiresAt !== undefined)) {
      throw refusal(`${to.label} cannot hold the lifetimes in ${describeHolding({ scope })}. Choose another backend.`);
    }
    const present = prefer ? [] : await target.valuesOf(page);
    const clash = page.find(({ value }, index) => (present[index] ?? value) !== value);
    if (!clash) continue;
    throw refusal(
      `The key ${JSON.stringify(clash.key)} of ${describeHolding({ scope })} has one value in ${from.label} and another in ${to.label}. To keep the first of all such keys, add --prefer source; for the second, --prefer target.`,
    );
  }
}

/** Versions and lifetimes go with the values, and no trigger fires. */
export async function copyKeys(
  scope: string,
  from: OpenEntry,
  to: OpenEntry,
  prefer: Preference | undefined,
): Promise<void> {
  const target = new StoredScope(to, scope);
  for await (const page of new StoredScope(from, scope).pages()) {
    const present = prefer === "source" ? [] : await target.valuesOf(page);
    await target.put(page.filter((_, index) => present[index] === undefined));
  }
}
