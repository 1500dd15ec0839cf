import { parseNumber } from "../json/long-integers.ts";

const SMALLEST = -(2n ** 63n);
const LARGEST_SIGNED = 2n ** 63n - 1n;
const LARGEST_UNSIGNED = 2n ** 64n - 1n;

/** The integer that a JSON number's digits spell, which past 2^53 is not the float's own value. */
function asInteger(number: number | bigint): bigint | undefined {
  const digits = String(number);
  return /^-?\d+$/.test(digits) ? BigInt(digits) : undefined;
}

export function isInt64(value: unknown): value is number | bigint {
  if (Number.isSafeInteger(value)) return true;
  const integer = typeof value === "number" || typeof value === "bigint" ? asInteger(value) : undefined;
  return integer !== undefined && integer >= SMALLEST && integer <= LARGEST_SIGNED;
}

/** Exact for integers; `undefined` when the sum leaves 64 bits. `step` is an integer. */
export function addExactly(start: number | bigint, step: number | bigint): number | bigint | undefined {
  const rough = Number(start) + Number(step);
  if (Number.isSafeInteger(start) && Number.isSafeInteger(step) && Number.isSafeInteger(rough)) return rough;
  const integer = asInteger(start);
  if (integer === undefined) return rough;
  const sum = integer + BigInt(String(step));
  return sum >= SMALLEST && sum <= LARGEST_UNSIGNED ? parseNumber(String(sum)) : undefined;
}
