import { isJsonObject } from "../json/codec.ts";
import { exceedsBytes } from "../limits/limits.ts";
import type { Fault } from "./ops.ts";

const MOST_PATH_NAMES = 32;
const LONGEST_NAME_BYTES = 256;
const MOST_MERGE_NAMES = 1024;
const DEEPEST_MERGE = 16;
const RESERVED_NAMES: ReadonlySet<string> = new Set(["__proto__", "constructor", "prototype"]);

function reserved(code: string, name: string): Fault {
  return { code, message: `"${name}" is a reserved name. Use another one.` };
}

export function checkPath(names: readonly string[]): Fault | undefined {
  if (names.length > MOST_PATH_NAMES) {
    return {
      code: "path.too_deep",
      message: `The path has ${names.length} names and the limit is ${MOST_PATH_NAMES}.`,
    };
  }
  for (const name of names) {
    if (name === "") return { code: "path.empty_segment", message: "A name in the path is empty." };
    if (exceedsBytes(name, LONGEST_NAME_BYTES)) {
      return { code: "path.segment_too_long", message: `A name in the path is over ${LONGEST_NAME_BYTES} bytes.` };
    }
    if (RESERVED_NAMES.has(name)) return reserved("path.proto_polluted", name);
  }
  return undefined;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(child, levels - 1));
}

export function checkMergeValue(value: unknown): Fault | undefined {
  if (!isJsonObject(value)) {
    return { code: "value.not_an_object", message: "Only an object can be merged. Use a set op for other values." };
  }
  const names = Object.keys(value);
  if (names.length > MOST_MERGE_NAMES) {
    return {
      code: "value.too_many_keys",
      message: `The value has ${names.length} fields and the limit is ${MOST_MERGE_NAMES}.`,
    };
  }
  const reservedName = names.find((name) => RESERVED_NAMES.has(name));
  if (reservedName) return reserved("value.proto_polluted", reservedName);
  if (isDeeperThan(value, DEEPEST_MERGE)) {
    return { code: "value.too_deep", message: `The value nests deeper than the limit of ${DEEPEST_MERGE} levels.` };
  }
  return undefined;
}
