/** What a handler receives, and what a `set` stores. */
export interface Task {
  id: string;
  /** The key of a write, or the FIFO group of a job. A transaction takes from this account. */
  group: string;
  /** How many attempts throw. From `MOST_ATTEMPTS` on, the task must become a dead letter. */
  fails: number;
}

export const MOST_ATTEMPTS = 3;

/** For each kind of operation, the handlers that it owes a run. */
export const HANDLERS = {
  set: ["event"],
  increment: [],
  transaction: ["transfer", "notice"],
  fifo: ["fifo"],
  job: ["job"],
  message: ["feed", "fanout"],
} as const;

export type Kind = keyof typeof HANDLERS;
export type Handler = (typeof HANDLERS)[Kind][number];

/** `refused` is a failure with the reason `NOT_APPLIED`, `unknown` one with `OUTCOME_UNKNOWN`, `unclear` any other. */
export type Outcome = "acknowledged" | "refused" | "unknown" | "unclear";

export interface Setup {
  type: "setup";
  backend: string;
  seed: string;
  engines: string[];
  workers: string[];
  /** The handlers whose finished jobs this backend never runs again behind their successors. */
  repeatsInPlace: Handler[];
}

/** A transaction is called again under the same id. Every other operation is called once. */
export interface Call extends Task {
  type: "call";
  kind: Kind;
  engine: string;
  /** Calls of one burst are sent on one connection, without waiting for each other. */
  burst: string;
  /** The account that a transaction pays into. */
  to?: string;
}

export interface Reply {
  type: "reply";
  id: string;
  engine: string;
  outcome: Outcome;
  /** What an increment made of its counter. */
  count?: number;
  replayed?: boolean;
  error?: string;
}

export interface Run {
  type: "started" | "succeeded" | "failed";
  id: string;
  handler: Handler;
  jobId: string;
  attempt: number;
  worker: string;
  engine: string;
  /** Names one socket of one worker process. */
  connection: string;
  /** For an event, the task that its write replaced. */
  replaced?: string;
}

export interface Fault {
  type: "fault" | "healed";
  round: number;
  name: string;
  target: string;
}

/** A process ended that no fault had ended. */
export interface Crash {
  type: "crash";
  target: string;
  output: string;
}

export type Entry = Setup | Call | Reply | Run | Fault | Crash;

/** `line` is the entry's line in the history. All processes append to one file, so it orders them in real time. */
export type Placed<T = Entry> = T & { line: number };

/** What the deployment holds once the workload has ended. */
export interface Store {
  registers: Record<string, Task>;
  counters: Record<string, number>;
  /** Each transaction moves 1, and adds its id to both accounts. */
  accounts: Record<string, { balance: number; ids: string[] }>;
  /** The `job` handler adds its task's id to one of these, with its job id as the idempotency key. */
  effects: Record<string, { ids: string[] }>;
  /** The inboxes that still hold jobs which are not dead. */
  backlog: { name: string; jobs: number }[];
  dead: { handler: Handler; id: string; error: string }[];
}
