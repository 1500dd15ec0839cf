import { readFileSync } from "node:fs";

const MOST_STOLEN = 0.04;

/** The ticks so far in which the processors worked, and in which the host of a virtual machine kept them from it. */
function ticks() {
  if (process.platform !== "linux") return { busy: 0, stolen: 0 };
  const [user, , system, , , , soft, stolen] = readFileSync("/proc/stat", "utf8").match(/\d+/g).map(Number);
  return { busy: user + system + soft, stolen };
}

/**
 * Measures again while the host disturbs it, up to `tries` times in all, and gives the least disturbed figures with
 * the share that was `stolen`. The figures themselves play no part in the choice.
 */
export async function calmest(tries, measure) {
  let best;
  for (let left = tries; left > 0 && !(best?.stolen <= MOST_STOLEN); left--) {
    const before = ticks();
    const figures = await measure();
    const after = ticks();
    const stolen = (after.stolen - before.stolen) / (after.busy - before.busy) || 0;
    if (!best || stolen < best.stolen) best = { ...figures, stolen };
  }
  return best;
}

export const describeStolen = ({ stolen }) => `${(100 * stolen).toFixed(0)}% of CPU time stolen`;
