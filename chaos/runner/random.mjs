import seedrandom from "seedrandom";

/** A stream of choices. Each name has its own, so that timing cannot change who draws what. */
export function randomFor(seed, name) {
  const next = seedrandom(`${seed} ${name}`);
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  return {
    between,
    chance: (probability) => next() < probability,
    pick: (items) => items[between(0, items.length - 1)],
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
