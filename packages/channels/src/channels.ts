import { randomBytes, timingSafeEqual } from "node:crypto";
import { type Engine, z } from "@iii-ts/core";
import { type ChannelRef, CREATE_CHANNEL_FUNCTION, turnedAway } from "@iii-ts/core/protocol";
import { optional, parseRequest, sharedService } from "@iii-ts/core/worker";
import { broken, type Ends, type Frames } from "./frames.ts";
import { Pipe } from "./pipe.ts";
import { Relay } from "./relay.ts";

const DEFAULT_BUFFER_FRAMES = 64;
const MOST_BUFFER_FRAMES = 1024;
const PIPE_SUFFIX = "-pipe";
const MOST_PIPES = 10_000;
/** How long both ends have to connect. */
const EXPIRY_MS = 5 * 60_000;
/** 144 random bits. */
const KEY_LENGTH = 24;

const createRequest = z.object({ buffer_size: optional(z.int()) });

/** A channel that nobody has connected to. It costs an entry in a map. */
export interface Offer {
  readonly id: string;
  readonly readKey: string;
  readonly writeKey: string;
}

interface Entry extends Offer {
  readonly ends: Ends;
  hasReader: boolean;
  hasWriter: boolean;
}

function isKey(given: string, key: string): boolean {
  return Buffer.byteLength(given) === key.length && timingSafeEqual(Buffer.from(given), Buffer.from(key));
}

/** The channels that one engine has made. A key opens one end, once. An id starts with the name of its engine. */
export class Channels {
  readonly #engine: Engine;
  readonly #home = randomBytes(6).toString("hex");
  readonly #relay: Relay;
  readonly #entries = new Map<string, Entry>();
  readonly #pipes = new Set<Pipe>();
  readonly #buffered = { bytes: 0 };
  #made = 0;
  #keys = "";
  #keysUsed = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#relay = new Relay(engine, this.#home, this);
    engine.registerFunction(CREATE_CHANNEL_FUNCTION, (payload) => this.#create(payload), {
      description: "Makes a channel, and gives a reference to each of its ends",
    });
  }

  /** What is still open or on offer. */
  get size(): number {
    return this.#entries.size + this.#pipes.size + this.#relay.size;
  }

  /** Stands until both ends have connected, or until `withdraw`. */
  offer(ends: Ends, suffix = ""): Offer {
    this.#relay.open();
    const id = `${this.#home}-${this.#made++}${suffix}`;
    const entry = { id, readKey: this.#newKey(), writeKey: this.#newKey(), ends, hasReader: false, hasWriter: false };
    this.#entries.set(id, entry);
    return entry;
  }

  /** An end that has connected goes on. Tells whether there was one that had not. */
  withdraw({ id }: Offer): boolean {
    return this.#entries.delete(id);
  }

  /** Gives nothing if the channel is unknown, the key is wrong, or the reader has connected before. */
  async read(id: string, key: string): Promise<Frames | undefined> {
    if (!id.startsWith(this.#home)) return this.#relay.read(id, key);
    return this.#take(id, "hasReader", (entry) => isKey(key, entry.readKey))?.read();
  }

  /** Tells whether the channel took `frames`, on the same terms. */
  async write(id: string, key: string, frames: Frames): Promise<boolean> {
    if (!id.startsWith(this.#home)) return this.#relay.write(id, key, frames);
    if (!this.#entries.has(id) && !id.endsWith(PIPE_SUFFIX)) {
      // A handler may start its reply after its request has ended. A refusal would crash one on iii's client.
      await frames.cancel();
      return true;
    }
    const ends = this.#take(id, "hasWriter", (entry) => isKey(key, entry.writeKey));
    ends?.write(frames);
    return ends !== undefined;
  }

  stop(): void {
    for (const pipe of this.#pipes) pipe.free(broken("The engine shut down."));
    this.#relay.stop();
  }

  #take(id: string, end: "hasReader" | "hasWriter", fits: (entry: Entry) => boolean): Ends | undefined {
    const entry = this.#entries.get(id);
    if (!entry || entry[end] || !fits(entry)) return undefined;
    entry[end] = true;
    if (entry.hasReader && entry.hasWriter) this.withdraw(entry);
    return entry.ends;
  }

  #create(payload: unknown): { writer: ChannelRef; reader: ChannelRef } {
    const { buffer_size = DEFAULT_BUFFER_FRAMES } = parseRequest(createRequest, payload);
    if (this.#pipes.size >= MOST_PIPES) {
      const message = `This engine has ${MOST_PIPES} open channels, which is the limit. Read each to its end, or close it.`;
      throw turnedAway("OVERLOADED", message);
    }
    const pipe = new Pipe(Math.min(Math.max(buffer_size, 1), MOST_BUFFER_FRAMES), this.#buffered);
    const offer = this.offer(pipe, PIPE_SUFFIX);
    const cancelExpiry = this.#engine.clock.after(EXPIRY_MS, () => {
      if (this.withdraw(offer)) pipe.free(broken("The channel's other end did not connect within 5 minutes."));
    });
    this.#pipes.add(pipe);
    void pipe.freed.then(() => {
      cancelExpiry();
      this.withdraw(offer);
      this.#pipes.delete(pipe);
    });
    return {
      writer: { channel_id: offer.id, access_key: offer.writeKey, direction: "write" },
      reader: { channel_id: offer.id, access_key: offer.readKey, direction: "read" },
    };
  }

  /** Drawn in bulk, because every HTTP request needs two. */
  #newKey(): string {
    if (this.#keysUsed === this.#keys.length) {
      this.#keys = randomBytes(KEY_LENGTH * 192).toString("base64url");
      this.#keysUsed = 0;
    }
    this.#keysUsed += KEY_LENGTH;
    return this.#keys.slice(this.#keysUsed - KEY_LENGTH, this.#keysUsed);
  }
}

export const channelsOf: (engine: Engine) => Channels = sharedService("channels", (engine) => new Channels(engine));
