import { z } from "zod";
import type {
  AdapterKind,
  AdapterSelection,
  Adapters,
  Backend,
  PlannedBackend,
  ShardPlace,
} from "../adapters/kinds.ts";
import { refuseHalfMigrated } from "../adapters/migration-mark.ts";
import { Opening } from "../adapters/opening.ts";
import { queueShapeOf } from "../adapters/queue-shape.ts";
import { checkShape, invalidAdapter } from "../adapters/shape.ts";
import { UNSHARDED } from "../adapters/shards.ts";
import { ConfigError, type ConfigPath, underPath } from "../config/config-error.ts";
import { parseConfig, settings } from "../config/schema.ts";
import type { QueueAdapter } from "../queue/adapter.ts";
import { liftTransport } from "../queue/transport/lift.ts";
import type { QueueTransport } from "../queue/transport/transport.ts";
import type { StateAdapter } from "../state/adapter.ts";
import { guardOverrides } from "../state/overrides/guard.ts";
import { finishedCopy } from "../wrapping/members.ts";
import { type AdapterDefinition, findAdapter, registeredAdapters } from "./adapter-registry.ts";
import type { Engine } from "./engine.ts";

/** The schema of an `adapter` or `inner_adapter` setting: `{ name, config }`, or just the name. */
export const adapterSelection: z.ZodType<AdapterSelection> = z.preprocess(
  (input) => (typeof input === "string" ? { name: input } : input),
  settings({
    name: z.string({ error: "Expected the name of an adapter, such as file or memory." }),
    config: z.unknown().optional(),
  }),
);

/** Lets a host translate a selection and load the package behind it, before the registry is asked. */
export type AdapterResolver = (kind: AdapterKind, selection: AdapterSelection) => Promise<AdapterSelection>;

interface Made {
  name: string;
  adapter: StateAdapter | QueueAdapter;
  /** What `adapter` was lifted from. */
  transport?: QueueTransport;
}

/** Checks what a factory returned, and makes of it the adapter that the engine uses. */
function complete(engine: Engine, { kind, name }: AdapterDefinition, made: unknown, { inners }: Opening): Made {
  if (kind === "state") {
    checkShape(name, "state adapter", made);
    const { transactional } = made as StateAdapter;
    if (transactional && !transactional.outbox) {
      throw invalidAdapter(
        name,
        "returned a transactional part with no outbox. Use withOutbox from @iii-ts/adapter-kit.",
      );
    }
    return { name, adapter: guardOverrides(made as StateAdapter) };
  }
  const wrapped = inners.flatMap(({ shape }) => (shape === "state" ? [] : shape === "queue" ? "adapter" : shape));
  if (queueShapeOf(name, made, wrapped) === "adapter") {
    checkShape(name, "queue adapter", made);
    return { name, adapter: made as QueueAdapter };
  }
  checkShape(name, "queue transport", made);
  if (wrapped.includes("adapter")) {
    throw invalidAdapter(name, "returned a transport around a queue adapter. Open the inner one with openTransport.");
  }
  const transport = made as QueueTransport;
  return { name, adapter: liftTransport(engine, transport), transport };
}

type Plan<Kind extends AdapterKind> = Omit<PlannedBackend<Kind>, "open"> & {
  open(shard?: ShardPlace): Promise<Backend<Kind> & Made>;
};

/** Finds an adapter and checks its config. `path` is where the config selects it. */
export function planBackend<Kind extends AdapterKind>(
  engine: Engine,
  resolve: AdapterResolver | undefined,
  kind: Kind,
  requested: AdapterSelection,
  path: ConfigPath,
  isSharded: boolean,
): Promise<Plan<Kind>> {
  return underPath(path, async () => {
    const { name, config: input } = (await resolve?.(kind, requested)) ?? requested;
    const definition = findAdapter(kind, name);
    if (!definition) {
      const known = registeredAdapters(kind).map((adapter) => adapter.name);
      throw new ConfigError(
        ["name"],
        `No ${kind} adapter is registered as "${name}" (registered: ${known.join(", ") || "none"}). Import its package first, as in: import "@iii-ts/adapter-file".`,
      );
    }
    if (isSharded && !definition.shardable) {
      throw new ConfigError(
        ["name"],
        `UNSUPPORTED: The adapter "${name}" cannot be split into shards. Remove shards from iii-state, or use an adapter that can, such as redis.`,
      );
    }
    const config = await underPath(["config"], () => parseConfig(definition.schema ?? settings({}), input));
    const make = async (opening: Opening): Promise<Backend<Kind> & Made> => {
      const { shard } = opening;
      const created = await definition.create(engine, config, shard ?? UNSHARDED);
      const made = complete(engine, { ...definition, name }, created, opening);
      return { kind, ...made, ...(shard && { shard }) } as Backend<Kind> & Made;
    };
    const selection = { name: definition.name, config };
    return {
      kind,
      selection,
      lacks: definition.lacks,
      open: (shard) => underPath([...path, "config"], () => Opening.run({ kind, ...selection, shard }, make)),
    };
  });
}

type Inners = Adapters & { transport: QueueTransport };

/** Opens a wrapper's inner adapter, as a plain object that is destroyed at most once. */
export function openInner<Shape extends keyof Inners>(
  engine: Engine,
  resolve: AdapterResolver | undefined,
  shape: Shape,
  selection: AdapterSelection | string,
): Promise<Inners[Shape]> {
  const path = ["inner_adapter"];
  const [kind, shard] = shape === "state" ? ["state" as const, Opening.current?.shard] : ["queue" as const];
  const opened = (async () => {
    const requested = await underPath(path, () => parseConfig(adapterSelection, selection));
    const { open } = await planBackend(engine, resolve, kind, requested, path, shard !== undefined);
    const { name, adapter, transport } = await open(shard);
    // A state wrapper may drop the outbox, which holds the mark.
    if (shape === "state") await refuseHalfMigrated(adapter);
    const inner = shape === "transport" ? transport : adapter;
    if (!inner) {
      await adapter.destroy();
      throw new ConfigError(path, `"${name}" is not a three-method transport, and this wrapper can wrap only those.`);
    }
    let destroyed: Promise<void> | undefined;
    const destroy = async (): Promise<void> => inner.destroy?.();
    // A wrapper that inherited the declaration could not be caught overriding a method in the other shape.
    const undeclared = "shape" in inner && { shape: undefined };
    return {
      ...finishedCopy(inner),
      ...undeclared,
      ...(inner.destroy && { destroy: () => (destroyed ??= destroy()) }),
    };
  })();
  Opening.current?.inners.push({ shape, opened });
  return opened as Promise<Inners[Shape]>;
}
