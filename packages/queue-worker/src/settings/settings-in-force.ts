import { isDeepStrictEqual } from "node:util";
import type { JsonText, Logger } from "@iii-ts/core";
import { digest } from "@iii-ts/core/worker";
import { DEFAULT_POLICY, type JobPolicy } from "@iii-ts/jobs";
import { DEFAULT_QUEUE_SETTINGS, type QueueSettings, type QueueWorkerConfig } from "../config.ts";
import { Declarations } from "./declarations.ts";
import type { QueueRecords } from "./queue-records.ts";

/**
 * The settings that an entry goes by. They are stored with its queues, and each start replaces those that its file
 * declares. So a queue keeps its settings when a file stops naming it, and engines that share a backend agree.
 */
export class SettingsInForce {
  readonly inFile: Declarations;
  subscriberDefaults: JobPolicy;
  readonly #config: QueueWorkerConfig;
  readonly #records: QueueRecords;
  readonly #log: Logger;
  readonly #isShared: boolean;
  /** Entries on one backend differ in their topics, and may differ in the defaults for them. */
  readonly #subscribersName: string;
  readonly #reported = new Set<string>();
  #stored = new Declarations([]);
  #storedText = "";
  #hasDeclared = false;

  constructor(config: QueueWorkerConfig, records: QueueRecords, log: Logger, isShared: boolean) {
    this.inFile = new Declarations(Object.entries(config.queue_configs));
    this.subscriberDefaults = config.subscriber_defaults ?? DEFAULT_POLICY;
    this.#config = config;
    this.#records = records;
    this.#log = log;
    this.#isShared = isShared;
    this.#subscribersName = digest(JSON.stringify(config.topics?.toSorted() ?? null));
  }

  of(queue: string): QueueSettings {
    return this.#stored.find(queue) ?? this.inFile.settingsOf(queue);
  }

  /** What was stored when the records were last read. */
  storedFor(queue: string): QueueSettings {
    return this.#stored.settingsOf(queue);
  }

  /** On a shared backend, another engine's file counts as well. */
  isDeclared(queue: string): boolean {
    return (this.inFile.nameFor(queue) ?? (this.#isShared ? this.#stored.nameFor(queue) : undefined)) !== undefined;
  }

  /** Stores what the file declares. A pattern also replaces the narrower declarations of earlier files. */
  async declare(): Promise<void> {
    const records = this.#records;
    const { inFile } = this;
    await Promise.all([...inFile.byName].map(([name, each]) => records.put("settings/", name, JSON.stringify(each))));
    for (const [name] of records.all("settings/")) {
      if ((inFile.nameFor(name) ?? name) !== name) await records.put("settings/", name, undefined);
    }
    const { subscriber_defaults } = this.#config;
    if (subscriber_defaults && this.#isShared) {
      await records.put("subscribers/", this.#subscribersName, JSON.stringify(subscriber_defaults));
    }
    this.#hasDeclared = true;
    this.follow();
  }

  /** Takes up what the records say now. Tells whether that may have changed anything. */
  follow(): boolean {
    const queues = this.#records.all("settings/").sort();
    const subscribers = this.#hasDeclared ? this.#records.get("subscribers/", this.#subscribersName) : undefined;
    const text = JSON.stringify([queues, subscribers]);
    if (text === this.#storedText) return false;
    this.#storedText = text;
    this.#stored = new Declarations(queues.map(([name, each]) => [name, withDefaults(DEFAULT_QUEUE_SETTINGS, each)]));
    const defaults = subscribers ? withDefaults(DEFAULT_POLICY, subscribers) : this.subscriberDefaults;
    if (!isDeepStrictEqual(defaults, this.subscriberDefaults)) {
      this.subscriberDefaults = defaults;
      this.#report({ setting: "subscriber_defaults" }, defaults, this.#config.subscriber_defaults ?? DEFAULT_POLICY);
    }
    return true;
  }

  /** Logs where a queue's settings differ from the file's, once for each declaration. */
  reportDifferences(queue: string): void {
    this.#report({ queue: this.#stored.nameFor(queue) }, this.of(queue), this.inFile.settingsOf(queue));
  }

  #report(subject: object, inForce: JobPolicy, inFile: JobPolicy): void {
    const keys = Object.keys({ ...inForce, ...inFile }) as (keyof JobPolicy)[];
    const differing = keys.filter((key) => !isDeepStrictEqual(inForce[key], inFile[key]));
    const pick = (from: JobPolicy): object => Object.fromEntries(differing.map((key) => [key, from[key] ?? null]));
    const fields = { ...subject, in_force: pick(inForce), in_file: pick(inFile) };
    if (differing.length === 0 || this.#reported.has(JSON.stringify(fields))) return;
    this.#reported.add(JSON.stringify(fields));
    this.#log.warn(
      fields,
      "The stored settings are in force, and differ from this engine's config. To change them, start an engine that declares them",
    );
  }
}

/** A record from another version may lack a setting. */
function withDefaults<Settings>(defaults: Settings, stored: JsonText): Settings {
  return { ...defaults, ...JSON.parse(stored) };
}
