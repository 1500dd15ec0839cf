import { EngineError } from "../errors/errors.ts";
import { LIMITS } from "../limits/limits.ts";

export interface Survey {
  hasLongNumber: boolean;
}

/** Why JSON cannot carry a value. The path is filled in on the way back up, so a sound value pays nothing for it. */
interface Flaw {
  code: string;
  problem: string;
  path: (string | number)[];
}

const LONGEST_PATH = 200;
const REMEDIES: Readonly<Record<string, string>> = {
  Set: "Send an array: [...set].",
  Map: "Send an object: Object.fromEntries(map).",
  Error: "Send the fields that you need, such as its message.",
  Promise: "Await it first.",
};
const BOXES: ReadonlySet<string> = new Set(["String", "Number", "Boolean", "BigInt"]);

function invalid(problem: string): Flaw {
  return { code: "INVALID_VALUE", problem, path: [] };
}

function within(step: string | number, flaw: Flaw): Flaw {
  flaw.path.unshift(step);
  return flaw;
}

/** JSON writes only an instance's own fields. That loses the content of one that keeps it elsewhere. */
function flawOfInstance(instance: object): Flaw | undefined {
  const tag = Object.prototype.toString.call(instance).slice("[object ".length, -1);
  if (BOXES.has(tag)) return surveyItem(instance.valueOf(), 0, { hasLongNumber: false });
  const prototype = Object.getPrototypeOf(instance);
  // A plain object of another realm, such as a vm context, has a prototype that ends the chain too.
  const hasMembers = Object.getPrototypeOf(prototype) !== null && Object.getOwnPropertyNames(prototype).length > 1;
  const isOpaque =
    Object.hasOwn(REMEDIES, tag) ||
    ArrayBuffer.isView(instance) ||
    ((tag !== "Object" || hasMembers) && Object.keys(instance).length === 0);
  if (!isOpaque) return undefined;
  const remedy = REMEDIES[tag] ?? "Send a string, an array or a plain object instead.";
  return invalid(`is an instance of ${instance.constructor?.name || tag}, whose content JSON would lose. ${remedy}`);
}

function surveyObject(value: Record<string, unknown>, levelsLeft: number, found: Survey): Flaw | undefined {
  if (typeof value.toJSON === "function") {
    const shown = value.toJSON();
    if (shown !== null || typeof value.getTime !== "function") return surveyItem(shown, levelsLeft, found);
    return invalid('is an Invalid Date. Make it from an ISO 8601 time, such as new Date("2030-01-31T09:00:00Z").');
  }
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const flaw =
        value[index] === undefined
          ? invalid("is undefined, which JSON would turn into null in an array. Send null, or filter it out.")
          : surveyItem(value[index], levelsLeft, found);
      if (flaw) return within(index, flaw);
    }
    return undefined;
  }
  const prototype = Object.getPrototypeOf(value);
  const isPlain = prototype === Object.prototype || prototype === null;
  const loss = isPlain ? undefined : flawOfInstance(value);
  if (loss) return loss;
  for (const name in value) {
    const flaw = (isPlain || Object.hasOwn(value, name)) && surveyItem(value[name], levelsLeft, found);
    if (flaw) return within(name, flaw);
  }
  return undefined;
}

/** The depth limit bounds the recursion, and ends a cycle. */
function surveyItem(value: unknown, levelsLeft: number, found: Survey): Flaw | undefined {
  if (typeof value === "number") {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return undefined;
    found.hasLongNumber = true;
    if (Number.isFinite(value)) return undefined;
    const problem = `is ${value}, a number that is not finite as a 64-bit float. Send it as a string.`;
    return { code: "INVALID_NUMBER", problem, path: [] };
  }
  if (typeof value === "object" && value !== null) {
    if (levelsLeft > 0) return surveyObject(value as Record<string, unknown>, levelsLeft - 1, found);
    throw new EngineError(
      "NESTING_TOO_DEEP",
      `The value nests deeper than the limit of ${LIMITS.nesting} levels, or contains itself. Flatten it.`,
    );
  }
  if (typeof value !== "function" && typeof value !== "symbol") return undefined;
  return invalid(`is a ${typeof value}, which JSON cannot hold. Send plain data, or leave it out.`);
}

/** Throws on whatever JSON would empty, drop or turn into null. `name` starts the path in the message. */
export function survey(value: unknown, levels: number, name?: string): Survey {
  const found = { hasLongNumber: false };
  const flaw = surveyItem(value, levels, found);
  if (!flaw) return found;
  const path = (name ? [name, ...flaw.path] : flaw.path).join(".").slice(0, LONGEST_PATH);
  throw new EngineError(flaw.code, `The value ${path && `at ${path} `}${flaw.problem}`);
}
