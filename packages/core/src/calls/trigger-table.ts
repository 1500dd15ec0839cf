import { isDeepStrictEqual } from "node:util";
import { checkName, EngineError, messageOf, type TriggerDetails, type TriggerTypeDetails } from "@iii-ts/protocol";
import { Listeners } from "../flow/listeners.ts";
import type { Logger } from "../observe/logger.ts";
import type { Peer } from "./peer.ts";

export interface Trigger extends TriggerDetails {
  /** The connection that registered it last. */
  readonly owner: Peer;
}

/** `unregistered` is the owner's wish; after `disconnected` it is expected back. */
export type TriggerEnd = "unregistered" | "disconnected";

export interface TriggerType extends TriggerTypeDetails {
  /** Throws or rejects to refuse the trigger. */
  register(trigger: Trigger): void | Promise<void>;
  unregister(trigger: Trigger, end: TriggerEnd): void;
}

export interface Provider {
  type: TriggerType;
  peer: Peer;
  /** The in-process worker that provides it. Such a type cannot be taken over. */
  builtInWorker?: string;
}

interface TriggerRecord {
  trigger: TriggerDetails & { owner: Peer };
  /** More than one while a worker that reconnected still has its old socket open. */
  owners: Map<Peer, (refusal: unknown) => void>;
  wasUnregistered: boolean;
}

function isSame(a: TriggerDetails, b: TriggerDetails): boolean {
  return a.trigger_type === b.trigger_type && a.function_id === b.function_id && isDeepStrictEqual(a.config, b.config);
}

/** Keeps triggers bound to the current provider of their type. A trigger whose type has none waits for one. */
export class TriggerTable {
  /** Fires when a trigger or a provider may have come or gone. */
  readonly changes = new Listeners();
  /** By type; the last is current. */
  readonly #providers = new Map<string, Provider[]>();
  readonly #records = new Map<string, TriggerRecord>();
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  all(): Trigger[] {
    return [...this.#records.values()].map(({ trigger }) => trigger);
  }

  providers(): Provider[] {
    return [...this.#providers.values()].flatMap((providers) => providers.slice(-1));
  }

  providerOf(typeId: string): Provider | undefined {
    return this.#providers.get(typeId)?.at(-1);
  }

  provide(provider: Provider): void {
    const { id } = provider.type;
    checkName("trigger type", id);
    const current = this.providerOf(id);
    if (current?.builtInWorker) {
      throw new EngineError(
        "TRIGGER_TYPE_TAKEN",
        `${JSON.stringify(id)} belongs to ${current.builtInWorker}. Choose another id.`,
      );
    }
    this.#replaceProviders(id, [...this.#rivalsOf(id, provider.peer), provider]);
  }

  withdraw(typeId: string, peer: Peer): void {
    this.#replaceProviders(typeId, this.#rivalsOf(typeId, peer));
  }

  /** Settles with the provider's answer, if there is a provider. `onRefused` also hears a later provider's refusal. */
  async add(details: TriggerDetails, owner: Peer, onRefused: (refusal: unknown) => void): Promise<void> {
    const earlier = this.#records.get(details.id);
    if (earlier && isSame(earlier.trigger, details)) {
      earlier.owners.set(owner, onRefused);
      earlier.trigger.owner = owner;
      earlier.wasUnregistered = false;
      return this.changes.emit();
    }
    this.remove(details.id, owner, "unregistered");
    if (this.#records.has(details.id)) {
      return onRefused(
        new EngineError("TRIGGER_ID_TAKEN", "Another worker has a different trigger with this id. Use a random id."),
      );
    }
    const record = { trigger: { ...details, owner }, owners: new Map([[owner, onRefused]]), wasUnregistered: false };
    this.#records.set(details.id, record);
    this.changes.emit();
    await this.#bind(record);
  }

  /** Touches only `owner`'s own registration. Tells whether there was one. */
  remove(id: string, owner: Peer, end: TriggerEnd): boolean {
    const record = this.#records.get(id);
    if (!record?.owners.delete(owner)) return false;
    record.wasUnregistered ||= end === "unregistered";
    const remaining = [...record.owners.keys()].at(-1);
    if (remaining) {
      record.trigger.owner = remaining;
    } else {
      this.#records.delete(id);
      const { trigger, wasUnregistered } = record;
      this.providerOf(trigger.trigger_type)?.type.unregister(trigger, wasUnregistered ? "unregistered" : end);
    }
    this.changes.emit();
    return true;
  }

  removeAll(peer: Peer): void {
    for (const id of this.#records.keys()) this.remove(id, peer, "disconnected");
    for (const typeId of [...this.#providers.keys()]) this.withdraw(typeId, peer);
  }

  #rivalsOf(typeId: string, peer: Peer): Provider[] {
    return this.#providers.get(typeId)?.filter((provider) => provider.peer !== peer) ?? [];
  }

  #replaceProviders(typeId: string, providers: Provider[]): void {
    const before = this.providerOf(typeId);
    if (providers.length > 0) this.#providers.set(typeId, providers);
    else this.#providers.delete(typeId);
    if (before === this.providerOf(typeId)) return;
    this.changes.emit();
    for (const record of [...this.#records.values()]) {
      if (record.trigger.trigger_type !== typeId) continue;
      before?.type.unregister(record.trigger, "disconnected");
      void this.#bind(record);
    }
  }

  async #bind(record: TriggerRecord): Promise<void> {
    const { id, trigger_type, function_id } = record.trigger;
    const provider = this.providerOf(trigger_type);
    try {
      checkName("function id", function_id);
      await provider?.type.register(record.trigger);
    } catch (refusal) {
      if (this.#records.get(id) !== record || this.providerOf(trigger_type) !== provider) return;
      this.#records.delete(id);
      this.changes.emit();
      this.#log.warn({ trigger_type, function_id, error: messageOf(refusal) }, "A trigger was refused");
      for (const onRefused of record.owners.values()) onRefused(refusal);
    }
  }
}
