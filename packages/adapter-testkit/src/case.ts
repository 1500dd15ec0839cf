import type { Harness } from "./harness.ts";
import { type AnyAdapter, Trial } from "./trial.ts";

/** Gives the reason to skip a case, or `undefined` if the adapter has what the case needs. */
export type Need<Adapter> = (adapter: Adapter, harness: Harness<unknown>) => string | undefined;

export interface Case<Adapter extends AnyAdapter> {
  name: string;
  needs?: readonly Need<Adapter>[];
  run(adapter: Adapter, trial: Trial<Adapter>): Promise<void>;
}

/** Cases by topic. */
export type Suite<Adapter extends AnyAdapter> = Record<string, readonly Case<Adapter>[]>;

/** Thrown while opening an adapter that a case does not apply to. */
export class Inapplicable extends Error {}

export function needing<Adapter extends AnyAdapter>(
  need: Need<Adapter>,
  cases: readonly Case<Adapter>[],
): Case<Adapter>[] {
  return cases.map((each) => ({ ...each, needs: [need, ...(each.needs ?? [])] }));
}

export function has<Adapter>(part: keyof Adapter & string): Need<Adapter> {
  return (adapter) => (adapter[part] ? undefined : `the adapter has no ${part} part`);
}

export const survivesRestart: Need<AnyAdapter> = ({ guarantees }) =>
  guarantees && guarantees.survives !== "nothing" ? undefined : "the adapter does not promise to outlast its process";

export const isShared: Need<AnyAdapter> = ({ guarantees }) =>
  guarantees?.shared ? undefined : "the adapter is not shared between engines";

export const canDisconnect: Need<AnyAdapter> = (_adapter, { disconnect }) =>
  disconnect ? undefined : "the harness has no disconnect";

/** Rejects if the adapter fails the case. */
export async function runCase<Adapter extends AnyAdapter>(
  { needs = [], run }: Case<Adapter>,
  harness: Harness<Adapter>,
): Promise<{ skipped?: string }> {
  const trial = new Trial(harness);
  try {
    const adapter = await trial.open();
    const skipped = needs.map((need) => need(adapter, harness)).find(Boolean);
    if (!skipped) await run(adapter, trial);
    return { skipped };
  } catch (error) {
    if (error instanceof Inapplicable) return { skipped: error.message };
    throw error;
  } finally {
    await trial.end();
  }
}
