import { EngineError } from "@iii-ts/core";

/** Stand for a parameter in a pattern's `steps`. No literal step is a symbol, so no path can imitate them. */
export const ONE_SEGMENT: unique symbol = Symbol(":");
export const THE_REST: unique symbol = Symbol("*");

export type Step = string | typeof ONE_SEGMENT | typeof THE_REST;

export interface Pattern {
  steps: Step[];
  /** Those of its parameters, in order. */
  names: string[];
}

const PARAMETER = /^(?::([\w-]+)|\{(\*?)([\w-]+)\})$/;

/** So that `/café` and `/caf%C3%A9` are one path. */
export function decoded(segment: string): string {
  try {
    return segment.includes("%") ? decodeURIComponent(segment) : segment;
  } catch {
    return segment;
  }
}

/** The leading slash is optional, and a trailing one counts. */
export function patternOf(path: string): Pattern {
  const refusal = (problem: string): EngineError =>
    new EngineError("deserialization_error", `api_path: ${JSON.stringify(path)} ${problem}`);
  if (/[?#]/.test(path)) throw refusal("holds a ? or a #. Give the path alone: the query comes as query_params.");
  const names: string[] = [];
  const segments = path.replace(/^\//, "").split("/");
  const steps = segments.map((segment, index): Step => {
    const [, afterColon, star, name = afterColon] = PARAMETER.exec(segment) ?? [];
    if (name === undefined) {
      if (!/^[:*]|[{}]/.test(segment)) return decoded(segment);
      throw refusal("has a segment that is not understood. Write :name for one segment, or {*name} for the rest.");
    }
    if (names.includes(name)) throw refusal(`has two parameters named ${name}. Rename one.`);
    if (star && index < segments.length - 1) throw refusal(`goes on after {*${name}}, which takes the rest.`);
    names.push(name);
    return star ? THE_REST : ONE_SEGMENT;
  });
  return { steps, names };
}

/** Equal for patterns that match the same paths. */
export function shapeOf({ steps }: Pattern): string {
  return steps.map((step) => (typeof step === "string" ? encodeURIComponent(step) : `{${step.description}}`)).join("/");
}
