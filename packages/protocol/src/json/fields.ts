import leven from "leven";
import { EngineError } from "../errors/errors.ts";
import { isJsonObject } from "./codec.ts";

const LONGEST_SHOWN_NAME = 100;

/** Notes for people and tools. None can change what is stored, run or deleted. */
function isNote(name: string): boolean {
  return name === "metadata" || name === "description" || name.startsWith("_");
}

/** The first field of `given` that would be ignored. One that is `undefined` says nothing, as in JSON. */
export function findUnknownField(given: object, known: ReadonlySet<string>): string | undefined {
  for (const name in given) {
    if (known.has(name) || isNote(name) || (given as Record<string, unknown>)[name] === undefined) continue;
    return name.slice(0, LONGEST_SHOWN_NAME);
  }
  return undefined;
}

function lettersOf(name: string): string {
  return name.slice(0, LONGEST_SHOWN_NAME).toLowerCase().replace(/[_-]/g, "");
}

/** The known name that `name` is a slip, another spelling or a part of. */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  const wanted = lettersOf(name);
  const near = [...known].flatMap((candidate) => {
    const letters = lettersOf(candidate);
    const distance = leven(wanted, letters);
    const isPart = wanted.length > 2 && letters.includes(wanted);
    return isPart || distance <= Math.round(Math.max(wanted.length, letters.length) * 0.4)
      ? [{ candidate, distance }]
      : [];
  });
  return near.sort((a, b) => a.distance - b.distance)[0]?.candidate;
}

/** Says that `name` is not among `known`, and what is. `noun` is what the reader calls it, such as "field". */
export function describeUnknown(noun: string, name: string, known: readonly string[]): string {
  if (known.length === 0) return `Unknown ${noun}. No ${noun}s are allowed here.`;
  const nearest = nearestName(name, known);
  return `Unknown ${noun}. Allowed ${noun}s: ${known.join(", ")}.${nearest ? ` Did you mean ${nearest}?` : ""}`;
}

/** Makes the check of a call's options. The compiler keeps `names` complete. */
export function optionsCheck<Options>(
  call: string,
  names: Record<keyof Options, true>,
  refusal = (message: string): Error => new EngineError("INVALID_ARGUMENT", message),
): (options: Options | undefined) => void {
  const known = new Set(Object.keys(names));
  return (options) => {
    if (options === undefined || options === null) return;
    if (!isJsonObject(options)) throw refusal(`${call} takes an object with: ${[...known].join(", ")}.`);
    const name = findUnknownField(options, known);
    if (name !== undefined) throw refusal(`${call}: ${name}: ${describeUnknown("option", name, [...known])}`);
  };
}
