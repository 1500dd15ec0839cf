import type { AdapterKind, WorkerDefinition, z } from "@iii-ts/core";
import { findAdapter, registeredAdapters, registeredWorkers } from "@iii-ts/core/worker";
import { LOCAL_ADAPTERS, OBSOLETE_KEYS, oldClassesOf, STORE_METHODS } from "../compat/adapter-names.ts";
import { SKIPPED_SETTINGS, topicKeysOf } from "../compat/worker-settings.ts";
import { topLevel } from "../config/outline.ts";
import { blockOf, type JsonSchema, LEFT_OPEN, setting } from "./blocks.ts";

/** A worker or an adapter. The first of its names is its own. */
interface Choice {
  names: readonly string[];
  config: JsonSchema;
}

const SKIPPED: JsonSchema = { description: "Only iii needs this. It is skipped." };

/** `settleStreamsAndPubsub` gives these to a state entry. */
const ADAPTERS_OF_STATE: Record<string, JsonSchema> = {
  "iii-pubsub": { description: "local, or a redis or postgres adapter through which messages reach other engines." },
  "iii-stream": { description: "Where the streams are kept: a state adapter, or bridge. Default: with state." },
};

/** Editors offer the known names, and any other may be a third party's. */
function nameAmong(choices: readonly Choice[], description: string): JsonSchema {
  return { description, anyOf: [{ enum: choices.flatMap(({ names }) => names) }, { type: "string" }] };
}

/** `{ name, config }`, where a known name decides what `config` may hold. */
function selectionOf(noun: string, choices: readonly Choice[]): JsonSchema {
  const nameKeys = ["name", "class"];
  return {
    type: "object",
    properties: {
      name: nameAmong(choices, `The ${noun}: a first-party one, or one that a package or an import registers.`),
      class: { description: "iii's older spelling of name.", type: "string" },
      config: { description: `The ${noun}'s settings.` },
    },
    additionalProperties: false,
    oneOf: nameKeys.map((key) => ({ required: [key] })),
    allOf: choices.map(({ names, config }) => ({
      if: { anyOf: nameKeys.map((key) => ({ properties: { [key]: { enum: [...names] } }, required: [key] })) },
      // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword.
      then: { properties: { config: { anyOf: [config, { $ref: "#/definitions/leftOpen" }] } } },
    })),
  };
}

function adapterChoice(kind: AdapterKind, names: readonly string[], schema: z.ZodType | undefined, more = {}): Choice {
  const moved = Object.entries(kind === "queue" ? topicKeysOf(names[0] ?? "") : {}).map(([theirs, ours]) => [
    theirs,
    { description: `iii's spelling of subscriber_defaults.${ours}.` },
  ]);
  return {
    names: names.flatMap((name) => [name, ...oldClassesOf(name, kind)]),
    config: blockOf(schema, { ...more, ...Object.fromEntries(moved) }),
  };
}

function adapterOf(kind: AdapterKind): JsonSchema {
  const adapters = registeredAdapters(kind).sort(byName);
  const choices = [
    ...adapters.map(({ name, aliases = [], schema }) => adapterChoice(kind, [name, ...aliases], schema)),
    adapterChoice(kind, LOCAL_ADAPTERS, findAdapter(kind, "file")?.schema, {
      store_method: setting({
        description: "in_memory keeps nothing across a restart.",
        enum: [...STORE_METHODS.keys()],
      }),
      ...Object.fromEntries(OBSOLETE_KEYS.map((key) => [key, SKIPPED])),
    }),
  ];
  return {
    description: "Where the data is kept: a name, or a block with name and config. Default: file.",
    anyOf: [selectionOf("adapter", choices), nameAmong(choices, "The adapter's name."), { type: "null" }],
  };
}

function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

function allowSkipped(block: JsonSchema | undefined, [key = "", ...rest]: string[]): void {
  const inner = (key === "*" ? block?.additionalProperties : block?.properties?.[key]) as JsonSchema | undefined;
  if (rest.length > 0) allowSkipped(inner?.anyOf?.[0], rest);
  else if (block?.properties) block.properties[key] = SKIPPED;
}

function workerChoice({ name, aliases = [], schema, adapterKind }: WorkerDefinition): Choice {
  const adapter = adapterKind ? { $ref: `#/definitions/${adapterKind}Adapter` } : ADAPTERS_OF_STATE[name];
  const config = blockOf(schema, adapter && { adapter });
  // `settleCron` deals with the adapter of iii's cron worker.
  for (const path of name === "iii-cron" ? [["adapter"]] : (SKIPPED_SETTINGS[name] ?? [])) allowSkipped(config, path);
  return { names: [name, ...aliases], config };
}

/** The JSON Schema of a config file, for the workers and adapters that are registered. */
export function configSchema(): JsonSchema {
  const top = blockOf(topLevel);
  const listOfWorkers = (key: string): JsonSchema => ({
    description: (top.properties?.[key] as JsonSchema | undefined)?.description,
    anyOf: [{ type: "array", items: { $ref: "#/definitions/worker" } }, { type: "null" }],
  });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "iii-ts config",
    ...top,
    type: ["object", "null"] as never,
    properties: { ...top.properties, workers: listOfWorkers("workers"), modules: listOfWorkers("modules") },
    definitions: {
      worker: selectionOf("worker", registeredWorkers().sort(byName).map(workerChoice)),
      stateAdapter: adapterOf("state"),
      queueAdapter: adapterOf("queue"),
      leftOpen: LEFT_OPEN,
    },
  };
}
