import { MIB } from "@iii-ts/protocol";
import { expect, it, onTestFinished, vi } from "vitest";
import { ByteBudget } from "./byte-budget.ts";

function parties(...names) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const budget = new ByteBudget(10 * MIB);
  const turns = [];
  return { turns, shares: names.map((name) => budget.join(() => turns.push(name))) };
}

it("gives freed room to those that hold least, in the order they asked", async () => {
  const { turns, shares } = parties("hog", "first", "second");
  const [hog, first, second] = shares;
  hog.charge(10 * MIB);
  for (const share of shares) expect(share.take(3 * MIB, 3 * MIB)).toBe(0);
  hog.give(6 * MIB);
  await vi.advanceTimersByTimeAsync(0);
  expect(turns).toEqual(["first", "second"]);
  expect(first.take(3 * MIB, 8 * MIB)).toBe(3 * MIB);
  second.withdraw();
  await vi.advanceTimersByTimeAsync(0);
  expect(turns.at(-1)).toBe("hog");
});

it("has room for a little, however full it is", () => {
  const [hog, small] = parties("hog", "small").shares;
  hog.charge(100 * MIB);
  expect(small.take(1000, 1000)).toBe(1000);
});

it("lets a line that stands still move on credit, ever more slowly", async () => {
  const { turns, shares } = parties(...Array(40).keys());
  shares[0].charge(10 * MIB);
  for (const share of shares.slice(1)) share.take(8 * MIB, 8 * MIB);
  await vi.advanceTimersByTimeAsync(1000);
  expect(turns).toEqual([1]);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(turns).toHaveLength(9);
});
