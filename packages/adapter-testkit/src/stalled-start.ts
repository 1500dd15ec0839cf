import { expect } from "vitest";
import type { Case } from "./case.ts";
import type { AnyAdapter } from "./trial.ts";

/** An engine has to start or fail, and to shut down, whatever its backend does. */
export function stalledStartCase<Adapter extends AnyAdapter>(): Case<Adapter> {
  return {
    name: "gives up opening, and is destroyed, while its link is stalled",
    needs: ["address"],
    async run(adapter, trial) {
      trial.proxyOf(adapter).stall();
      // An adapter that connects at its first call may open.
      const opened = trial.open((proxy) => proxy.stall()).catch((error) => expect(error).toBeInstanceOf(Error));
      await Promise.all([
        trial.inTime("On a stalled link, open", opened),
        trial.inTime("On a stalled link, destroy", trial.destroy(adapter)),
      ]);
    },
  };
}
