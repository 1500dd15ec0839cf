type Members = Record<string, unknown>;

const shared = globalThis as { [key: symbol]: WeakSet<object> | undefined };
const FINISHED = Symbol.for("iii-ts.finished-methods.v1");
shared[FINISHED] ??= new WeakSet();
/** The methods of finished adapters, known to every loaded copy of this package. A wrapper that has one inherited it. */
const finished = shared[FINISHED];

export function markFinished(methods: readonly unknown[]): void {
  for (const method of methods) if (typeof method === "function") finished.add(method);
}

export function isFinished(method: unknown): boolean {
  return typeof method === "function" && finished.has(method);
}

/** The object, then its prototypes. */
export function layersOf(object: object | null): object[] {
  return object === null || object === Object.prototype ? [] : [object, ...layersOf(Object.getPrototypeOf(object))];
}

/** A plain object that does what `source` does, and so can be spread or inherited from even if that is of a class. */
export function forwardTo<Source extends object>(source: Source, keep?: (method: unknown) => boolean): Source {
  const members = source as Members;
  const names = layersOf(source).flatMap((layer) => Object.getOwnPropertyNames(layer));
  const forward = (name: string): unknown => {
    const member = members[name];
    if (typeof member !== "function" || keep?.(member)) return member;
    // The number of parameters tells the two shapes of a queue adapter apart.
    return Object.defineProperty((...args: unknown[]) => member.apply(source, args), "length", {
      value: member.length,
    });
  };
  return Object.fromEntries(
    names.filter((name) => name !== "constructor").map((name) => [name, forward(name)]),
  ) as Source;
}

/** A copy whose methods are recognised in any wrapper that inherits them. */
export function finishedCopy<Adapter extends object>(adapter: Adapter): Adapter {
  const copy = forwardTo(adapter) as Members;
  if (copy.transactional) copy.transactional = finishedCopy(copy.transactional);
  markFinished(Object.values(copy));
  return copy as Adapter;
}
