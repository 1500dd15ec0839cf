import type { CallContext, JsonText, Trigger, TriggerEnd } from "@iii-ts/core";
import type { Address, StreamEvent } from "./events.ts";
import type { Operation, Request } from "./requests.ts";

export interface Follower {
  /** Gets the events of a whole group, in order. */
  onEvent(event: StreamEvent): void;
  /** Some events were lost, so a new snapshot is needed. */
  onGap(): void;
}

/**
 * It has every change that its follower had not been given when it was asked for, or else that change is still to come.
 * With `items`, applying the events given since then makes it exact. `data` is a value or a list from elsewhere,
 * which may already have some of those events.
 */
export type Snapshot = { stamp: number } & ({ items: Map<string, JsonText> } | { data: JsonText });

export interface Following {
  snapshot(): Promise<Snapshot>;
  stop(): void;
}

/** Where the streams are: with this engine's state, or on another engine. */
export interface Streams {
  run<Name extends Operation>(operation: Name, request: Request<Name>, context: CallContext): Promise<unknown>;
  follow(address: Address, follower: Follower): Following;
  register(trigger: Trigger): void | Promise<void>;
  unregister(trigger: Trigger, end: TriggerEnd): void;
  stop(): void | Promise<void>;
}
