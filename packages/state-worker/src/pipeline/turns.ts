import { randomUUID } from "node:crypto";
import type { Commit, Entry, Key, Transactional, Version } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { scanAll } from "@iii-ts/core/worker";
import { RESERVED } from "../scopes.ts";
import { newVersion } from "./staged-draft.ts";

const CLAIM_PREFIX = "claim/";
/** A claim lasts for several rounds of its engine, within these bounds. They limit what a dead engine holds up. */
const CLAIM_MS = { least: 1000, most: 10_000 };
const CLAIM_ROUNDS = 8;

/** It is stored as JSON, so its shape is part of the data format. */
export interface Claim {
  /** When its oldest write was first held up, by the store's clock. */
  since: number;
  keyIds: string[];
}

/**
 * Lets engines take turns at a key. Under checked commits alone, the engine nearest to the store always wins.
 * One that keeps losing stores a claim, and the others hold back their younger writes to its keys until it is gone.
 * Claims are advice: every commit is still checked, so a claim that is lost or ignored costs only time.
 */
export class Turns {
  /** Changes with every claim. Each round reads it, so that claims are read only when there are some. */
  readonly changeKey: Key = { scope: RESERVED.turns, key: "bell" };
  readonly #ownKey: Key = { scope: RESERVED.turns, key: CLAIM_PREFIX + randomUUID() };
  readonly #store: Pick<Transactional, "scan" | "commit">;
  #rivals: { since: number; keyIds: Set<string>; until: number }[] = [];
  #lastChange: Version | undefined;
  #reading: Promise<void> | undefined;
  #own: { value: string; renewAt: number } | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(store: Pick<Transactional, "scan" | "commit">) {
    this.#store = store;
  }

  /** Keeps up with the other engines' claims, without holding up the round that read `changeKey`. */
  follow(change: Entry | undefined, now: number): void {
    if (change?.version === this.#lastChange && this.#rivals.length === 0) return;
    this.#rivals = this.#rivals.filter(({ until }) => until > now);
    this.#reading ??= this.#readClaims(change, now)
      .catch(ignore)
      .finally(() => {
        this.#reading = undefined;
      });
  }

  get hasRivals(): boolean {
    return this.#rivals.length > 0;
  }

  /** Whether another engine has waited longer for one of these keys. */
  isTaken(keyIds: readonly string[], since: number): boolean {
    return this.#rivals.some((rival) => rival.since < since && keyIds.some((id) => rival.keyIds.has(id)));
  }

  /** Replaces this engine's claim. It is written unchecked, or it could lose the very race that it is to end. */
  claim(claim: Claim, now: number, roundMs: number): void {
    const value = JSON.stringify(claim);
    if (this.#own?.value === value && now < this.#own.renewAt) return;
    const lifetimeMs = Math.ceil(Math.min(Math.max(roundMs * CLAIM_ROUNDS, CLAIM_MS.least), CLAIM_MS.most));
    const entry = { value, version: newVersion(), expiresAt: now + lifetimeMs };
    this.#own = { value, renewAt: now + lifetimeMs / 2 };
    this.#write([
      { ...this.#ownKey, entry },
      { ...this.changeKey, entry: { ...entry, value: "0" } },
    ]);
  }

  release(): void {
    if (this.#own) this.#write([this.#ownKey]);
    this.#own = undefined;
  }

  async idle(): Promise<void> {
    await Promise.all([this.#reading, this.#writing]);
  }

  #write(writes: Commit["writes"]): void {
    this.#writing = this.#writing.then(() => this.#store.commit([{ checks: [], writes, jobs: [] }])).catch(ignore);
  }

  async #readClaims(change: Entry | undefined, now: number): Promise<void> {
    const rivals = [];
    for await (const { key, value, expiresAt = 0 } of scanAll(this.#store, RESERVED.turns, CLAIM_PREFIX)) {
      // A claim that ends too late was made before the store's clock was set back.
      if (key === this.#ownKey.key || expiresAt > now + 2 * CLAIM_MS.most) continue;
      const { since, keyIds }: Claim = JSON.parse(value);
      rivals.push({ since, keyIds: new Set(keyIds), until: expiresAt });
    }
    this.#rivals = rivals;
    this.#lastChange = change?.version;
  }
}
