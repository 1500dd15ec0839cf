/** Carries one worker's text frames. Its owner reports back through a `Session`. */
export interface Transport {
  readonly remoteAddress?: string;
  /** Whether the client asked to be sent on to another engine at shutdown. */
  readonly wantsHandover?: boolean;
  /** Sent, but not yet handed to the network. */
  readonly unsentBytes: number;
  send(frame: string): void;
  /** Stops reading. The session resumes once it has room, and time spent paused is not silence. */
  pause(): void;
  resume(): void;
  /** Asks for a sign of life, to be reported with `Session.heard`. */
  ping(): void;
  /** Drops the connection without a handshake. */
  terminate(): void;
}
