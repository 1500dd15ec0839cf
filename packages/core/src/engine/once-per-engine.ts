import type { Engine } from "./engine.ts";

/** For what all entries of a worker share, such as its functions: `create` runs once for each engine. */
export function oncePerEngine<Shared extends object>(create: (engine: Engine) => Shared): (engine: Engine) => Shared {
  const made = new WeakMap<Engine, Shared>();
  return (engine) => {
    const shared = made.get(engine) ?? create(engine);
    made.set(engine, shared);
    return shared;
  };
}
