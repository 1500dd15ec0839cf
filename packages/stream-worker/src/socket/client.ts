import { EngineError, type Logger, z } from "@iii-ts/core";
import { codeOf, isRefusal, messageOf } from "@iii-ts/core/protocol";
import { optional, parseFrame, warningsOf } from "@iii-ts/core/worker";
import type { WebSocket } from "ws";
import { type Address, frameOf } from "../events.ts";
import { checkAddress } from "../requests.ts";
import type { Streams } from "../streams.ts";
import type { Gate, Membership } from "./gate.ts";
import { Outlet } from "./outlet.ts";
import { Subscription } from "./subscription.ts";

const MOST_SUBSCRIPTIONS = 1000;
const MOST_WAITING_FRAMES = 4 * MOST_SUBSCRIPTIONS;

const named = z.object({ subscriptionId: z.string() });
const joining = named.extend({ streamName: z.string(), groupId: z.string(), id: optional(z.string()) });
const clientFrame = z.discriminatedUnion("type", [
  z.object({ type: z.literal("join"), data: joining }),
  z.object({ type: z.literal("leave"), data: named }),
]);

function readFrame(text: string): z.output<typeof clientFrame> {
  try {
    return parseFrame(clientFrame, JSON.parse(text));
  } catch (error) {
    throw new EngineError("deserialization_error", `Expected a join or a leave, as JSON. ${messageOf(error)}`);
  }
}

interface Member {
  address: Address;
  membership: Membership;
  /** The join handlers that have let it in. */
  approvers: Set<string>;
  /** Absent while it waits for a join handler. */
  subscription?: Subscription | undefined;
}

export interface ClientSite {
  streams: Streams;
  gate: Gate;
  log: Logger;
}

/** One socket. Its joins and leaves take effect one at a time, in the order sent. */
export class Client {
  /** Resolves once the socket has closed and its leave handlers have run. */
  readonly ended: Promise<void>;
  readonly #site: ClientSite;
  readonly #outlet: Outlet;
  readonly #context: unknown;
  readonly #members = new Map<string, Member>();
  #line = Promise.resolve();
  #waiting = 0;

  /** `context` is what the auth function gave. */
  constructor(site: ClientSite, socket: WebSocket, context: unknown) {
    this.#site = site;
    this.#outlet = new Outlet(socket, site.log);
    this.#context = context ?? null;
    socket.on("message", (data) => {
      if (this.#waiting >= MOST_WAITING_FRAMES) this.#outlet.cutOff();
      else this.#inTurn(() => this.#accept(String(data)));
    });
    this.ended = new Promise((resolve) => socket.once("close", () => resolve(this.#end())));
  }

  /** Holds back every subscription that a new join handler has yet to see, until that one agrees. */
  review(): void {
    for (const [id, member] of this.#members) {
      if (!member.subscription || this.#site.gate.unasked(member.approvers).length === 0) continue;
      member.subscription.stop();
      member.subscription = undefined;
      this.#inTurn(async () => {
        if (this.#members.get(id) === member) await this.#admit(member);
      });
    }
  }

  #inTurn(step: () => Promise<void>): void {
    this.#waiting++;
    this.#line = this.#line
      .then(() => (this.#outlet.isOpen ? step() : undefined))
      .catch((error) => this.#fail(error))
      .then(() => void this.#waiting--);
  }

  async #accept(text: string): Promise<void> {
    const { type, data } = readFrame(text);
    await this.#leave(data.subscriptionId);
    if (type === "leave") return;
    if (this.#members.size >= MOST_SUBSCRIPTIONS) {
      const message = `A socket can have ${MOST_SUBSCRIPTIONS} subscriptions. Leave some, or join whole groups.`;
      throw new EngineError("TOO_MANY_SUBSCRIPTIONS", message);
    }
    const { subscriptionId: subscription_id, streamName, groupId, id } = data;
    await this.#admit({
      address: checkAddress({ stream: streamName, group: groupId, item: id || undefined }),
      membership: {
        subscription_id,
        stream_name: streamName,
        group_id: groupId,
        id: id || null,
        context: this.#context,
      },
      approvers: new Set(),
    });
  }

  async #admit(member: Member): Promise<void> {
    const { gate, streams } = this.#site;
    const { address, membership, approvers } = member;
    do {
      const verdict = await gate.admit(membership, approvers);
      if (verdict === "admitted") continue;
      this.#outlet.send(frameOf(address, { type: "unauthorized" }, Date.now()));
      if (verdict === "unavailable") this.#outlet.askToRetry();
      return this.#leave(membership.subscription_id);
    } while (gate.unasked(approvers).length > 0);
    this.#members.set(membership.subscription_id, member);
    if (!this.#outlet.isOpen) return;
    const subscription = new Subscription(streams, address, this.#outlet, (error) => {
      subscription.stop();
      this.#fail(error, membership.subscription_id);
    });
    member.subscription = subscription;
    await subscription.sync();
  }

  async #leave(subscriptionId: string): Promise<void> {
    const member = this.#members.get(subscriptionId);
    if (!member) return;
    this.#members.delete(subscriptionId);
    member.subscription?.stop();
    await this.#site.gate.leave(member.membership);
  }

  async #end(): Promise<void> {
    for (const { subscription } of this.#members.values()) subscription?.stop();
    await this.#line;
    await Promise.all([...this.#members.keys()].map((id) => this.#leave(id)));
  }

  /** Tells the client what it did wrong. Any other failure may name what is not the client's to see. */
  #fail(error: unknown, subscriptionId?: string): void {
    const code = codeOf(error);
    const isClientsFault = isRefusal(error) && (subscriptionId === undefined || code === "MESSAGE_TOO_LARGE");
    warningsOf(this.#site.log)({ code, error: messageOf(error) }, "A stream's client could not be served");
    if (isClientsFault)
      this.#outlet.send(JSON.stringify({ type: "error", subscriptionId, error: { code, message: error.message } }));
    else this.#outlet.askToRetry();
  }
}
