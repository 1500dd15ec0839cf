import type { Engine } from "./engine.ts";
import type { ServiceName } from "./services.ts";

/** For what one package keeps to itself, such as the functions of a worker with several entries. */
export function oncePerEngine<Shared extends object>(create: (engine: Engine) => Shared): (engine: Engine) => Shared {
  const made = new WeakMap<Engine, Shared>();
  return (engine) => {
    const shared = made.get(engine) ?? create(engine);
    made.set(engine, shared);
    return shared;
  };
}

/** A service that needs no entry in the config: its first user creates it, and every package gets that one. */
export function sharedService<Shared extends object>(
  name: string,
  create: (engine: Engine) => Shared,
): (engine: Engine) => Shared {
  const service: ServiceName<Shared> = { name };
  return (engine) => {
    if (!engine.services.find(service)) engine.services.provide(service, create(engine));
    return engine.services.find(service) as Shared;
  };
}
