import type { ConfigPath } from "@iii-ts/core/worker";

function startsWith(path: ConfigPath, start: ConfigPath): boolean {
  return start.every((step, index) => step === path[index]);
}

function has(value: unknown, [step, ...rest]: ConfigPath): boolean {
  if (step === undefined) return true;
  return typeof value === "object" && value !== null && step in value && has(Reflect.get(value, step), rest);
}

/** The faulty parts of a config. With them left out, another check finds the next fault. */
export class SetAside {
  readonly #paths: ConfigPath[] = [];

  /** Adds as much of `path` as `value` has and is still in it. False if that leaves nothing of the config. */
  add(value: unknown, path: ConfigPath): boolean {
    let part = path;
    while (!has(value, part) || this.#paths.some((aside) => startsWith(part, aside))) part = part.slice(0, -1);
    if (part.length > 0) this.#paths.push(part);
    return part.length > 0;
  }

  /** Whether a fault is only the gap that an earlier one left: in the same place, around it, or naming its key. */
  explains(path: ConfigPath, problem: string): boolean {
    const mentioned = problem.startsWith("Unknown key") ? [] : problem.split(/\W+/);
    return this.#paths.some(
      (aside) =>
        startsWith(aside, path) ||
        startsWith(path, aside) ||
        (aside.length === path.length &&
          startsWith(aside, path.slice(0, -1)) &&
          mentioned.includes(String(aside.at(-1)))),
    );
  }

  /** A copy of `value`, which is at `at`, without these parts. */
  from(value: unknown, at: ConfigPath = []): unknown {
    if (!this.#paths.some((aside) => startsWith(aside, at))) return value;
    const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value as object);
    const kept = entries
      .filter(([step]) => !this.#isAside([...at, step]))
      .map(([step, child]) => [step, this.from(child, [...at, step])]);
    return Array.isArray(value) ? kept.map(([, child]) => child) : Object.fromEntries(kept);
  }

  /** From a path in that copy, whose lists have closed up, to the path in the whole config. */
  restore(path: ConfigPath): ConfigPath {
    const whole: (string | number)[] = [];
    for (let step of path) {
      for (let earlier = 0; typeof step === "number" && earlier <= step; earlier++)
        if (this.#isAside([...whole, earlier])) step++;
      whole.push(step);
    }
    return whole;
  }

  #isAside(path: ConfigPath): boolean {
    return this.#paths.some((aside) => aside.length === path.length && startsWith(path, aside));
  }
}
