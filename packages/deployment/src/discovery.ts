import type { Engine } from "@iii-ts/core";
import { type Inventory, inventoryOf, loadsOf, type OtherEngines, withoutBuiltIns } from "@iii-ts/core/worker";
import type { Deployment } from "./deployment.ts";

const INVENTORY = "inventory";

/** Tells the other engines what is registered here, and lets discovery answer with what is registered there. */
export function discoveryAcross(engine: Engine, deployment: Deployment): OtherEngines {
  let inventory: Inventory | undefined;
  for (const changes of [engine.functions.changes, engine.triggers.changes, engine.workerEvents]) {
    changes.add(() => {
      inventory = undefined;
    });
  }
  const inventories = deployment.share(INVENTORY, () => (inventory ??= withoutBuiltIns(inventoryOf(engine))));
  const loads = deployment.share("loads", () => loadsOf(engine));
  return {
    inventories,
    loads: async () => Object.assign({}, ...(await loads()).map(({ report }) => report)),
    rows: () => deployment.refresh().then(() => deployment.others),
    problem: () => deployment.problem(),
    watch: (listener) => deployment.watch(INVENTORY, listener),
  };
}
