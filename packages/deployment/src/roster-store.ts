import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { deflate, inflate } from "node:zlib";
import { type Commit, type JsonText, type Key, type Transactional, z } from "@iii-ts/core";
import { MIB, parseJson } from "@iii-ts/core/protocol";
import { type EngineRow, RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";

/** Its entries describe running processes, and all have lifetimes. They are not data, so nothing copies or moves them. */
export const ROSTER_SCOPE = `${RESERVED_SCOPE_PREFIX}engines`;

/** Of a heartbeat and of the reports that it names. An engine passes over those of any other format. */
const FORMAT = 1;
const HEARTBEATS = "heartbeat/";

const heartbeatSchema = z.object({
  format: z.literal(FORMAT),
  engine: z.looseObject({ id: z.string(), unreachable: z.array(z.string()), addresses: z.array(z.string()) }),
  clockAheadMs: z.number(),
  reports: z.record(z.string(), z.number()),
});

export interface Heartbeat {
  engine: EngineRow;
  /** How far the engine's clock is ahead of the store's. */
  clockAheadMs: number;
  /** The revision of each report that the engine has stored, by name. */
  reports: Record<string, number>;
}

function heartbeatIn(text: JsonText): Heartbeat | undefined {
  try {
    const { format: _, ...heartbeat } = heartbeatSchema.parse(JSON.parse(text));
    return heartbeat as unknown as Heartbeat;
  } catch {
    return undefined;
  }
}

function heartbeatKey(engineId: string): Key {
  return { scope: ROSTER_SCOPE, key: HEARTBEATS + engineId };
}

function reportKey(engineId: string, name: string): Key {
  return { scope: ROSTER_SCOPE, key: `report/${engineId}/${name}` };
}

/** Where engines keep their heartbeats and reports. Each writes only its own keys, so no commit needs a check. */
export class RosterStore {
  readonly #store: Transactional;
  readonly #ownId: string;

  constructor(store: Transactional, ownId: string) {
    this.#store = store;
    this.#ownId = ownId;
  }

  /** The heartbeats that have not expired, and the store's time. */
  async heartbeats(): Promise<{ now: number; live: Heartbeat[] }> {
    const live: Heartbeat[] = [];
    for (let after: string | undefined; ; ) {
      const request = { prefix: HEARTBEATS, after, limit: 1000, maxBytes: MIB };
      const { now, entries, more } = await this.#store.scan(ROSTER_SCOPE, request);
      live.push(...entries.flatMap(({ value, expiresAt = 0 }) => (expiresAt > now && heartbeatIn(value)) || []));
      if (!more) return { now, live };
      after = entries.at(-1)?.key;
    }
  }

  putHeartbeat(heartbeat: Heartbeat, expiresAt: number): Promise<void> {
    return this.#put(heartbeatKey(this.#ownId), JSON.stringify({ format: FORMAT, ...heartbeat }), expiresAt);
  }

  /** Replicas repeat the same ids and schemas, so a report is stored compressed. */
  async putReport(name: string, text: JsonText, expiresAt: number): Promise<void> {
    const packed = await promisify(deflate)(text);
    await this.#put(reportKey(this.#ownId, name), `"${packed.toString("base64")}"`, expiresAt);
  }

  async report(engineId: string, name: string): Promise<unknown> {
    const [entry] = (await this.#store.read([reportKey(engineId, name)], MIB)).entries;
    return entry && parseJson((await promisify(inflate)(Buffer.from(JSON.parse(entry.value), "base64"))).toString());
  }

  removeOwn(reportNames: readonly string[]): Promise<void> {
    return this.#commit([heartbeatKey(this.#ownId), ...reportNames.map((name) => reportKey(this.#ownId, name))]);
  }

  #put(key: Key, value: JsonText, expiresAt: number): Promise<void> {
    return this.#commit([{ ...key, entry: { value, version: randomUUID(), expiresAt } }]);
  }

  async #commit(writes: Commit["writes"]): Promise<void> {
    await this.#store.commit([{ checks: [], writes, jobs: [] }]);
  }
}
