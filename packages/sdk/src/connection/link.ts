/** How to open another WebSocket to a link's engine. */
export interface EngineAddress {
  url: URL;
  headers: Record<string, string>;
}

/** One connection to an engine, carrying text frames. It is never reopened. */
export interface Link {
  send(frame: string): void;
  /** Without it, the client has no channels. */
  readonly address?: EngineAddress;
  /** Sent, but not yet handed to the network. */
  readonly unsentBytes: number;
  /** Whether the engine agreed to send this client on when it shuts down. */
  readonly hasHandover?: boolean;
  /** For a link that can break unnoticed. It grows with every sign of life. */
  readonly bytesRead?: number;
  /** Sends what is left, and leaves in a way that tells the engine whether it was meant, or follows a crash. */
  close(isCrash?: boolean): void;
  /** Ends it at once, also while it is still opening. */
  terminate(): void;
  /** For a link that can break unnoticed: calls `onAnswer` once the engine has answered a question that is asked now. */
  probe?(onAnswer: () => void): void;
  /** For a link that the engine drops when it is silent: keeps it while the event loop is blocked. Called once. */
  outlastBlocking?(onFailure: (error: unknown) => void): void;
}

export interface LinkEnd {
  /** For people. It holds no secret. */
  cause: string;
  /** The engine turned this client away, so retrying alone will not help. */
  isRefusal?: boolean;
}

/** A link reports these from a later tick, never from inside `Dial` or one of its own methods. */
export interface LinkEvents {
  opened(): void;
  received(frame: string): void;
  /** `unsentBytes` is back to 0. */
  flushed(): void;
  /** The last event, however the link ends, and also if it never opened. */
  closed(end: LinkEnd): void;
}

/** Starts one attempt to connect. */
export type Dial = (events: LinkEvents) => Link;
