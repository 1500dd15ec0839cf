import { FAULTS } from "./faults.mjs";
import { randomFor } from "./random.mjs";

/** Below the 10 interruptions that would rightly make a job a dead letter. */
const ROUND_SIZES = [2, 5, 6, 7, 8, 8];

/** First one of each quick fault, so that a short run meets them all. Then all of them, by weight. */
function* deal(faults, random) {
  yield* random.shuffle(faults.filter(({ isSlow }) => !isSlow));
  for (;;) yield* random.shuffle(faults.flatMap((fault) => Array(fault.weight).fill(fault)));
}

/** Rounds of `count` faults in all. Those of one round overlap, and have different targets. */
export function planRounds(seed, count, targets) {
  const random = randomFor(seed, "faults");
  const possible = FAULTS.filter(({ needs }) => needs in targets);
  const deck = deal(possible, random);
  const waiting = Array.from({ length: count }, () => deck.next().value);
  const rounds = [];
  while (waiting.length > 0) {
    const steps = [];
    const freeTargets = ({ role }) => targets[role].filter((each) => !steps.some(({ target }) => target === each));
    for (let room = random.pick(ROUND_SIZES); room > 0; room--) {
      const index = waiting.findIndex((fault) => freeTargets(fault).length > 0);
      if (index === -1) break;
      const [fault] = waiting.splice(index, 1);
      steps.push({
        fault,
        target: random.pick(freeTargets(fault)),
        mark: random.pick(fault.marks),
        round: rounds.length + 1,
        afterMs: random.between(0, 600),
        aimMs: random.between(0, 25),
        lastsMs: random.between(...fault.lasts),
      });
    }
    rounds.push(steps);
  }
  return rounds;
}
