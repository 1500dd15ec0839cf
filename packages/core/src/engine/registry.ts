import { EngineError } from "@iii-ts/protocol";

export interface Named {
  name: string;
  /** Other names that select the same thing. */
  aliases?: readonly string[];
  /** The package that provides it, for error messages. Default: the file that registered it. */
  package?: string;
}

type Entries = Map<string, { definition: Named; origin: string }>;

/** On the global object, so that every loaded copy of this package shares it. */
const shared = globalThis as { [key: symbol]: Map<string, Entries> | undefined };
const SHELVES = Symbol.for("iii-ts.registry.v1");

function fileThatCalled(entryPoint: (...args: never[]) => unknown): string {
  const trace = { stack: "" };
  Error.captureStackTrace(trace, entryPoint);
  return /([^\s(]+):\d+:\d+\)?$/m.exec(trace.stack)?.[1] ?? "an unknown module";
}

/** The definitions of one kind, such as "state adapter", by name. */
export class Registry<Definition extends Named> {
  readonly #kind: string;
  readonly #entries: Entries;

  constructor(kind: string) {
    shared[SHELVES] ??= new Map();
    this.#kind = kind;
    this.#entries = shared[SHELVES].get(kind) ?? new Map();
    shared[SHELVES].set(kind, this.#entries);
  }

  /** `entryPoint` is the public function that was called to register it. */
  add(definition: Definition, entryPoint: (...args: never[]) => unknown): void {
    const origin = definition.package ?? fileThatCalled(entryPoint);
    const names = [definition.name, ...(definition.aliases ?? [])];
    for (const name of names) {
      const earlier = this.#entries.get(name);
      if (!earlier) continue;
      throw new EngineError(
        "NAME_TAKEN",
        `The ${this.#kind} "${name}" is registered by both ${earlier.origin} and ${origin}. Load only one, or rename one.`,
      );
    }
    for (const name of names) this.#entries.set(name, { definition, origin });
  }

  find(name: string): Definition | undefined {
    return this.#entries.get(name)?.definition as Definition | undefined;
  }

  all(): Definition[] {
    return [...new Set([...this.#entries.values()].map(({ definition }) => definition as Definition))];
  }
}
