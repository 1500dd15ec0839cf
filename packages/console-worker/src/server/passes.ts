import { createHmac, randomBytes } from "node:crypto";
import { type Engine, EngineError, type Key } from "@iii-ts/core";
import { settlesWithin } from "@iii-ts/core/protocol";
import { type Draft, STORE_SERVICE, scopeOf } from "@iii-ts/store";

export const PASS_RECORDS = { worker: "iii-console", records: "passes", prefersTarget: true };

const RECORD = '{"format":1}';
const LIFETIME_MS = 12 * 60 * 60_000;
const STORE_PATIENCE_MS = 2000;
const MOST_LOCAL_PASSES = 1000;

function newPass(): string {
  return randomBytes(32).toString("base64url");
}

/**
 * What a browser keeps in place of the token. It is not a cookie, which would also go to every other port of the host.
 *
 * A pass is valid only while its record exists, so an engine that cannot read the record lets nobody in. The record is
 * in the state store, where every engine sees it. If no store takes it, it is in this engine's memory: the console
 * is needed most when a backend is down.
 */
export class Passes {
  readonly #engine: Engine;
  readonly #token: string;
  /** When each pass that only this engine knows expires. Oldest first. */
  readonly #local = new Map<string, number>();

  constructor(engine: Engine, token = "") {
    this.#engine = engine;
    this.#token = token;
  }

  async issue(): Promise<string> {
    const shared = newPass();
    const put = (draft: Draft, key: Key): unknown => draft.put(key, RECORD, Math.ceil(draft.now + LIFETIME_MS));
    if (await this.#withRecord(shared, put).catch(() => false)) return shared;
    // That record may still arrive, so this must be another pass.
    const local = newPass();
    const [oldest] = this.#local.keys();
    if (oldest && this.#local.size >= MOST_LOCAL_PASSES) this.#local.delete(oldest);
    this.#local.set(local, this.#engine.clock.now() + LIFETIME_MS);
    return local;
  }

  /** Rejects with `PASS_UNCHECKED` if the store does not answer. */
  async isValid(pass: string): Promise<boolean> {
    const expiry = this.#local.get(pass);
    if (expiry !== undefined) return this.#engine.clock.now() < expiry;
    return (await this.#withRecord(pass, (draft, key) => draft.get(key))) !== undefined;
  }

  /** Resolves once no engine accepts the pass. */
  async revoke(pass: string): Promise<void> {
    if (!this.#local.delete(pass)) await this.#withRecord(pass, (draft, key) => draft.get(key) && draft.delete(key));
  }

  /** Gives `undefined` if there is no store. */
  async #withRecord<T>(pass: string, use: (draft: Draft, key: Key) => T): Promise<T | undefined> {
    const store = this.#engine.services.find(STORE_SERVICE)?.store();
    if (!store) return undefined;
    // So a copy of the store reveals no pass, and a new token ends them all.
    const key = { scope: scopeOf(PASS_RECORDS), key: createHmac("sha256", this.#token).update(pass).digest("hex") };
    const applying = store.submit({ keys: [key], apply: (draft) => use(draft, key) }).catch(() => undefined);
    const applied = (await settlesWithin(applying, STORE_PATIENCE_MS)) && (await applying);
    if (applied) return applied.value;
    throw new EngineError("PASS_UNCHECKED", "The state backend does not answer, so your sign-in cannot be checked.");
  }
}
