import { type JsonText, MIB, outcomeUnknown, rawJson, settlesWithin } from "@iii-ts/core/protocol";
import { encodeRecord, type Notice, type Report, type Request } from "./calls/records.ts";
import type { Link } from "./links/link.ts";

/** Past this, an engine is not keeping up, and holding more for it would only use memory. */
const MOST_BACKLOG = 64 * MIB;
const ANSWER_MS = 5000;
const INTRODUCTION_MS = 1000;

/** `texts` are JSON. What it throws goes back to a sender who asked for an answer. */
export type ChannelListener = (texts: JsonText[]) => void;

interface Audience {
  /** Absent until the engine has said. Till then it is sent everything. */
  channels?: Set<string>;
  /** Each takes the answer to one record: what went wrong, if anything. */
  awaited: Map<number, (problem: string | null) => void>;
}

/** Carries unstored messages to the other engines that listen on their channel, each once and in the order sent. */
export class Broadcasts {
  readonly #listeners = new Map<string, ChannelListener>();
  readonly #audiences = new Map<Link, Audience>();
  #latestNumber = 0;

  /** A channel has one listener. Resolves once the other engines know of it, or after a second. Never rejects. */
  async listen(channel: string, listener: ChannelListener): Promise<void> {
    this.#listeners.set(channel, listener);
    const answers: Promise<unknown>[] = [];
    for (const [link, audience] of this.#audiences) {
      const answer = this.#ask(link, audience, (number) => encodeRecord(["listening", number, [channel], []]));
      if (link.silentMs < INTRODUCTION_MS) answers.push(answer);
    }
    if (answers.length > 0) await settlesWithin(Promise.all(answers), INTRODUCTION_MS);
  }

  unlisten(channel: string): void {
    this.#listeners.delete(channel);
    for (const link of this.#audiences.keys()) link.write(encodeRecord(["listening", 0, [], [channel]]), false);
  }

  /** Whether another engine is known to listen on the channel. */
  isHeard(channel: string): boolean {
    return [...this.#audiences.values()].some(({ channels }) => channels?.has(channel));
  }

  /** For messages whose loss their listeners can detect. */
  post(channel: string, texts: readonly JsonText[]): void {
    for (const [link, { channels }] of this.#audiences) {
      if (channels?.has(channel) === false || link.backlog > MOST_BACKLOG) continue;
      link.write(encodeRecord(["broadcast", 0, channel], ...texts.map(rawJson)));
    }
  }

  /** Resolves once every listener has taken the message. Those that can, get it even if this rejects. */
  async send(channel: string, texts: readonly JsonText[]): Promise<void> {
    const recordOf = (number: number): string => encodeRecord(["broadcast", number, channel], ...texts.map(rawJson));
    const answers = [...this.#audiences]
      .filter(([, { channels }]) => channels?.has(channel) !== false)
      .map(([link, audience]) =>
        link.backlog > MOST_BACKLOG
          ? `The engine ${link.engineId} is too far behind with its messages.`
          : this.#ask(link, audience, recordOf),
      );
    const problem = (await Promise.all(answers)).find(Boolean);
    if (problem) throw outcomeUnknown(problem);
  }

  /** It must be the first to write on the link. */
  attach(link: Link): void {
    this.#audiences.set(link, { awaited: new Map() });
    link.write(encodeRecord(["listening", 0, [...this.#listeners.keys()], []]));
  }

  /** An engine that has said goodbye has no listeners left to miss anything. */
  detach(link: Link, hasSaidGoodbye: boolean): void {
    const problem = hasSaidGoodbye ? null : `The engine ${link.engineId} went away.`;
    for (const answer of this.#audiences.get(link)?.awaited.values() ?? []) answer(problem);
    this.#audiences.delete(link);
  }

  accept(link: Link, head: Request | Report | Notice, texts: JsonText[]): head is Notice {
    const audience = this.#audiences.get(link) as Audience;
    // An engine whose first record is of another kind is older, and has no channels.
    audience.channels ??= new Set();
    if (head[0] === "heard") {
      audience.awaited.get(head[1])?.(head[2]);
      return true;
    }
    let problem: string | null = null;
    if (head[0] === "listening") {
      for (const channel of head[2]) audience.channels.add(channel);
      for (const channel of head[3]) audience.channels.delete(channel);
    } else if (head[0] === "broadcast") {
      try {
        this.#listeners.get(head[2])?.(texts);
      } catch (error) {
        problem = (error as Error).message;
      }
    } else return false;
    if (head[1] > 0) link.write(encodeRecord(["heard", head[1], problem]));
    return true;
  }

  #ask(link: Link, { awaited }: Audience, recordOf: (number: number) => string): Promise<string | null> {
    const number = ++this.#latestNumber;
    link.write(recordOf(number));
    return new Promise((resolve) => {
      const answer = (problem: string | null): void => {
        clearTimeout(timer);
        awaited.delete(number);
        resolve(problem);
      };
      const timer = setTimeout(() => answer(`The engine ${link.engineId} does not answer.`), ANSWER_MS);
      awaited.set(number, answer);
    });
  }
}
