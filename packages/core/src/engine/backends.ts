import { z } from "zod";
import { ConfigError, type ConfigPath, underPath } from "../config/config-error.ts";
import { parseConfig, settings } from "../config/schema.ts";
import { type AdapterKind, type Adapters, findAdapter, registeredAdapters } from "../registry/adapters.ts";
import type { Engine } from "./engine.ts";

export interface AdapterSelection {
  name: string;
  config?: unknown;
}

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

/** An open adapter, with the name that selected it. */
export interface Backend<Kind extends AdapterKind = AdapterKind> {
  kind: Kind;
  name: string;
  adapter: Adapters[Kind];
}

/** Finds the adapter and checks its config. The function returned opens it. */
export function prepareBackend<Kind extends AdapterKind>(
  engine: Engine,
  resolve: AdapterResolver | undefined,
  kind: Kind,
  requested: AdapterSelection,
  path: ConfigPath,
): Promise<() => Promise<Backend<Kind>>> {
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
    const config = await underPath(["config"], () => parseConfig(definition.schema ?? settings({}), input));
    return () =>
      underPath([...path, "config"], async () => ({ kind, name, adapter: await definition.create(engine, config) }));
  });
}
