import { randomUUID } from "node:crypto";
import { type Engine, z } from "@iii-ts/core";
import { ignore, toValue } from "@iii-ts/core/protocol";
import { logFailure, type Peer, parseRequest, repeat } from "@iii-ts/core/worker";
import type { Frame, Frames } from "./frames.ts";
import { type Batch, framesIn, LentStream, RENEWAL_MS } from "./lent-stream.ts";

const end = { id: z.string(), key: z.string() };
const relayRequest = z.discriminatedUnion("op", [
  z.object({ op: z.literal("read"), ...end }),
  z.object({ op: z.literal("write"), ...end, from: z.string(), loan: z.string() }),
  ...(["pull", "renew", "cancel"] as const).map((op) => z.object({ op: z.literal(op), loan: z.string() })),
]);

type RelayRequest = z.output<typeof relayRequest>;

interface LocalChannels {
  read(id: string, key: string): Promise<Frames | undefined>;
  write(id: string, key: string, frames: Frames): Promise<boolean>;
}

function functionOf(home: string): string {
  return `engine::channels::relay::${home}`;
}

/**
 * Joins an end that connected to this engine with a channel that another engine made. The engine that has the frames
 * lends them, and the other pulls them in batches, with calls between engines. Those arrive once and in order.
 */
export class Relay {
  readonly #engine: Engine;
  readonly #home: string;
  readonly #channels: LocalChannels;
  readonly #lent = new Map<string, LentStream>();
  readonly #borrowed = new Set<() => void>();
  readonly #warn: (error: unknown) => void;
  #isOpen = false;

  constructor(engine: Engine, home: string, channels: LocalChannels) {
    this.#engine = engine;
    this.#home = home;
    this.#channels = channels;
    this.#warn = logFailure(engine.log, "A channel was refused, because the engine that made it was not reached");
  }

  get size(): number {
    return this.#lent.size + this.#borrowed.size;
  }

  /** Lets other engines call this one. It takes a peer of its own, because the engine's own functions never cross. */
  open(): void {
    if (this.#isOpen) return;
    this.#isOpen = true;
    const { functions, local } = this.#engine;
    const { id, status, isInDoubt, isBlocked, congestion, onGone, probe, disconnect } = local;
    const invoke: Peer["invoke"] = ({ payload }) => ({ result: this.#answer(payload), cancel: ignore });
    const peer: Peer = { id, status, isInDoubt, isBlocked, congestion, onGone, probe, disconnect, load: 0, invoke };
    const description = "Carries channels to and from other engines";
    functions.add(functionOf(this.#home), peer, { description }, "iii-engine-functions");
  }

  async read(id: string, key: string): Promise<Frames | undefined> {
    const [from = ""] = id.split("-");
    const loan = await this.#ask<string | null>(from, { op: "read", id, key }).catch(this.#warn);
    return loan ? this.#borrow(from, loan) : undefined;
  }

  async write(id: string, key: string, frames: Frames): Promise<boolean> {
    const [to = ""] = id.split("-");
    const loan = this.#lend(frames);
    const isTaken = await this.#ask<boolean>(to, { op: "write", id, key, from: this.#home, loan }).catch(this.#warn);
    if (!isTaken) this.#lent.get(loan)?.cancel();
    return isTaken === true;
  }

  stop(): void {
    for (const stream of this.#lent.values()) stream.cancel();
    for (const giveBack of this.#borrowed) giveBack();
  }

  async #ask<Result>(engine: string, request: RelayRequest): Promise<Result> {
    return this.#engine.call(functionOf(engine), request);
  }

  async #answer(payload: unknown): Promise<unknown> {
    const request = parseRequest(relayRequest, toValue(payload));
    // An id of a third engine is not passed on.
    if ("id" in request && !request.id.startsWith(this.#home)) return null;
    switch (request.op) {
      case "read": {
        const frames = await this.#channels.read(request.id, request.key);
        return frames ? this.#lend(frames) : null;
      }
      case "write": {
        const frames = this.#borrow(request.from, request.loan);
        const isTaken = await this.#channels.write(request.id, request.key, frames);
        if (!isTaken) await frames.cancel();
        return isTaken;
      }
      default:
        return (await this.#lent.get(request.loan)?.[request.op]()) ?? null;
    }
  }

  #lend(frames: Frames): string {
    this.open();
    const loan = randomUUID();
    this.#lent.set(loan, new LentStream(frames, this.#engine.clock, () => this.#lent.delete(loan)));
    return loan;
  }

  #borrow(from: string, loan: string): Frames {
    const stopRenewing = repeat(RENEWAL_MS, () => this.#ask(from, { op: "renew", loan }), ignore, this.#engine.clock);
    const giveBack = (): void => {
      stopRenewing();
      if (this.#borrowed.delete(giveBack)) this.#ask(from, { op: "cancel", loan }).catch(ignore);
    };
    this.#borrowed.add(giveBack);
    return new ReadableStream<Frame>(
      {
        pull: async (reader) => {
          try {
            const batch = await this.#ask<Batch | null>(from, { op: "pull", loan });
            for (const frame of framesIn(batch)) reader.enqueue(frame);
            if (!batch?.isLast) return;
            reader.close();
          } catch (error) {
            reader.error(error);
          }
          giveBack();
        },
        cancel: giveBack,
      },
      { highWaterMark: 0 },
    );
  }
}
