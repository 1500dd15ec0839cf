import { markFinished } from "../wrapping/members.ts";
import type { StateAdapter, Transactional, UpdateResult } from "./adapter.ts";
import { WritePipeline } from "./pipeline/write-pipeline.ts";
import { scanAll } from "./scan.ts";
import { applyWrite, type Write } from "./write.ts";

export type TransactionalBackend = Pick<StateAdapter, "guarantees" | "listGroups" | "destroy" | "snapshot"> & {
  transactional: Transactional;
};

/** Completes a state adapter from its transactional part. */
export function deriveStateAdapter(backend: TransactionalBackend): StateAdapter & { transactional: Transactional } {
  const { transactional, guarantees, snapshot } = backend;
  const pipeline = new WritePipeline(transactional, guarantees?.shared ?? false);
  const apply = async (write: Write): Promise<UpdateResult> =>
    (await pipeline.submit({ keys: [write], apply: (draft) => applyWrite(draft, write) })).value;
  const change = async (write: Write): ReturnType<StateAdapter["set"]> => {
    const { before, after } = await apply(write);
    return { before, after };
  };
  const adapter: ReturnType<typeof deriveStateAdapter> = {
    guarantees,
    transactional,
    snapshot,
    async get(scope, key) {
      const { value } = await pipeline.submit({ keys: [{ scope, key }], apply: (draft) => draft.get({ scope, key }) });
      return value?.value;
    },
    set: (scope, key, value) => change({ type: "set", scope, key, value }),
    delete: (scope, key) => change({ type: "delete", scope, key }),
    update: (scope, key, ops, options) => apply({ type: "update", scope, key, ops, options }),
    async *list(scope, prefix) {
      for await (const { key, value } of scanAll(transactional, scope, prefix)) yield { key, value };
    },
    listGroups: () => backend.listGroups(),
    async destroy() {
      await pipeline.idle();
      await backend.destroy();
    },
  };
  markFinished([...Object.values(adapter), transactional.read, transactional.scan, transactional.commit]);
  return adapter;
}
