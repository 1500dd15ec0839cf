import { decoded, ONE_SEGMENT, type Step, THE_REST } from "./pattern.ts";

/** Finds what serves a path. At each segment a literal goes before a parameter, and that before one for the rest. */
export class PathTree<Value> {
  readonly #children = new Map<Step, PathTree<Value>>();
  #value: Value | undefined;

  set(steps: readonly Step[], value: Value): void {
    let node: PathTree<Value> = this;
    for (const step of steps) {
      const child = node.#children.get(step) ?? new PathTree<Value>();
      node.#children.set(step, child);
      node = child;
    }
    node.#value = value;
  }

  /** Puts the parameters' values, as they were sent, into `values`. No parameter is empty. */
  find(segments: readonly string[], values: string[], from = 0): Value | undefined {
    const segment = segments[from];
    if (segment === undefined) return this.#value;
    const literal = this.#children.get(decoded(segment))?.find(segments, values, from + 1);
    if (literal || segment === "") return literal;
    values.push(segment);
    const parameter = this.#children.get(ONE_SEGMENT)?.find(segments, values, from + 1);
    if (parameter) return parameter;
    values.pop();
    const rest = this.#children.get(THE_REST);
    if (!rest) return undefined;
    values.push(segments.slice(from).join("/"));
    return rest.#value;
  }
}
