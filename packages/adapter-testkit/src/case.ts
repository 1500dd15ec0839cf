import type { Capability } from "./capabilities.ts";
import type { Harness } from "./harness.ts";
import { type AnyAdapter, Trial } from "./trial.ts";

/** A capability of the adapter, or a member of its harness. */
export type Need = Capability | "address" | "disconnect";

export interface Case<Adapter extends AnyAdapter> {
  name: string;
  needs: readonly Need[];
  run(adapter: Adapter, trial: Trial<Adapter>): Promise<void>;
}

/** Cases by topic. */
export type Suite<Adapter extends AnyAdapter> = Record<string, readonly Case<Adapter>[]>;

export function needing<Adapter extends AnyAdapter>(need: Need, cases: readonly Case<Adapter>[]): Case<Adapter>[] {
  return cases.map((each) => ({ ...each, needs: [need, ...each.needs] }));
}

/** The needs of a case that neither the adapter nor its harness meets. */
export function unmetNeeds(
  { needs }: { needs: readonly Need[] },
  { address, disconnect = address }: Pick<Harness<unknown>, "address"> & { disconnect?: unknown },
  capabilities: readonly Need[],
): Need[] {
  const met = [...capabilities, address && "address", disconnect && "disconnect"];
  return needs.filter((need) => !met.includes(need));
}

/** Rejects if the adapter fails the case. */
export async function runCase<Adapter extends AnyAdapter>(
  { needs, run }: Omit<Case<Adapter>, "name">,
  harness: Harness<Adapter>,
): Promise<void> {
  const usesProxies = needs.includes("address") || (needs.includes("disconnect") && !harness.disconnect);
  const trial = new Trial(harness, usesProxies);
  try {
    await run(await trial.open(), trial);
  } finally {
    await trial.end();
  }
}
