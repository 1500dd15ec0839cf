import { ignore } from "@iii-ts/core/protocol";
import type { Session } from "./session.ts";

const CHECK_INTERVAL_MS = 3000;
/** A queue whose leader is slow also reports no consumers. */
const STRIKES = 3;

/** Ends the session if the broker has forgotten one of its consumers, as it does one that joins a queue being deleted. */
export function watchConsumers(session: Session): void {
  if (!session.isOpen) return;
  let strikes = 0;
  const check = async (): Promise<void> => {
    const counts = await Promise.all([...session.consuming.values()].map((queue) => session.count(queue)));
    const forgotten = counts.find(({ consumerCount }) => consumerCount === 0);
    strikes = forgotten ? strikes + 1 : 0;
    if (strikes === STRIKES) await session.abort(new Error(`the broker lost the consumer of ${forgotten?.queue}`));
    else if (session.isOpen) timer.refresh();
  };
  // A count that fails ends the session.
  const timer = setTimeout(() => check().catch(ignore), CHECK_INTERVAL_MS);
  session.onEnd(() => clearTimeout(timer));
}
