import type { Deferred } from "@iii-ts/protocol";
import type { Peer, WorkerProfile } from "./peer.ts";

/** A worker in another process. */
export interface ConnectedPeer extends Peer {
  readonly connectedAt: number;
  readonly isClosed: boolean;
  readonly transport: { readonly remoteAddress?: string };
  /** Resolved once it has sent its `profile`. */
  readonly introduced: Deferred<void>;
  profile?: WorkerProfile;
  keepsJobs?: boolean;
  /** The calls that it is running. */
  invocationIds(): string[];
}

/** What the engine knows of one connection. Whoever serves the connection lists it in `engine.sessions`. */
export interface Connection {
  readonly peer: ConnectedPeer;
  /** Whether a shutdown should wait for it. */
  readonly isBusy: boolean;
}
