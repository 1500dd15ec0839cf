import { randomFor } from "./random.mjs";

/** Of the faults that are not gentle. Below the 10 interruptions that would rightly make a job a dead letter. */
const ROUND_SIZES = [2, 6, 7, 8, 8, 8];
/** How far a fault may move ahead of those whose targets are taken, so that late rounds are as mixed as early ones. */
const LOOK_AHEAD = 40;

/**
 * First one of each quick fault, so that a short run meets them all. Then all of them, by weight, with the slow ones
 * side by side so that they share their wait.
 */
function* deal(faults, random) {
  const [quick, slow] = [faults.filter(({ isSlow }) => !isSlow), faults.filter(({ isSlow }) => isSlow)];
  yield* random.shuffle(quick);
  for (;;) {
    for (const pile of [quick, slow]) yield* random.shuffle(pile.flatMap((fault) => Array(fault.weight).fill(fault)));
  }
}

/** Rounds of `count` faults in all. Those of one round overlap, and have different targets. */
export function planRounds({ seed, faults, timing }, count, targets) {
  const random = randomFor(seed, "faults");
  const deck = deal(faults, random);
  const waiting = Array.from({ length: count }, () => deck.next().value);
  const rounds = [];
  while (waiting.length > 0) {
    const steps = [];
    const freeTargets = ({ role }) => targets[role].filter((each) => !steps.some(({ target }) => target === each));
    const fits = (next) =>
      freeTargets(next).length > 0 && !steps.some(({ fault }) => fault.bars?.(next) || next.bars?.(fault));
    for (let room = random.pick(ROUND_SIZES); room > 0; ) {
      const index = waiting.slice(0, LOOK_AHEAD).findIndex(fits);
      if (index === -1) break;
      const [fault] = waiting.splice(index, 1);
      if (!fault.isGentle) room--;
      steps.push({
        fault,
        target: random.pick(freeTargets(fault)),
        mark: random.pick(fault.marks),
        round: rounds.length + 1,
        afterMs: random.between(0, 600),
        aimMs: random.between(0, 25),
        lastsMs: random.between(...fault.lasts(timing)),
      });
    }
    rounds.push(steps);
  }
  return rounds;
}
