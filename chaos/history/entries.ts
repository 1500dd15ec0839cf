/** What a handler receives, and what a `set` stores. */
export interface Task {
  id: string;
  /** The key of a write, or the FIFO group of a job. A transaction takes from this account. */
  group: string;
  /** How many attempts throw. From `MOST_ATTEMPTS` on, the task must become a dead letter. */
  fails: number;
  /** Its delay, lifetime, debounce or sleep. */
  waitMs?: number;
  /** How a workflow is meant to end. */
  ending?: "done" | "declined" | "cancelled";
}

export const MOST_ATTEMPTS = 3;
/** For each key of the `paced` jobs. */
export const RATE_LIMIT = { max: 2, per_ms: 200 };

/** For each kind of operation, the handlers that it owes a run. */
export const HANDLERS = {
  set: ["event"],
  increment: [],
  transaction: ["transfer", "notice"],
  fifo: ["fifo"],
  job: ["job"],
  message: ["feed", "fanout"],
  lifetime: ["expired"],
  call: ["call"],
  request: ["request"],
  unique: ["unique"],
  debounced: ["debounced"],
  cancellable: ["cancellable"],
  awaited: ["awaited"],
  held: ["held"],
  redriven: ["redriven"],
  limited: ["limited"],
  paced: ["paced"],
  doomed: ["doomed", "obituary"],
  workflow: ["pack"],
  // Nobody calls for a tick.
  tick: ["tick"],
} as const;

/** Every run has these. */
export const BASIC_KINDS: Kind[] = ["set", "increment", "transaction", "fifo", "job", "message"];

export type Kind = keyof typeof HANDLERS;
/** The steps of a workflow count as handlers too. */
export type Handler = (typeof HANDLERS)[Kind][number] | "charge" | "refund" | "deliver";

/** `refused` is a failure with the reason `NOT_APPLIED`, `unknown` one with `OUTCOME_UNKNOWN`, `unclear` any other. */
export type Outcome = "acknowledged" | "refused" | "unknown" | "unclear";

export interface Setup {
  type: "setup";
  backend: string;
  seed: string;
  engines: string[];
  workers: string[];
  kinds: Kind[];
  /** The handlers whose finished jobs this backend never runs again behind their successors. */
  repeatsInPlace: Handler[];
  /** Whether a job that a crash has repeated may die twice, with an event each time. */
  mayDieTwice: boolean;
}

/** An operation with an idempotency key is called again under the same id. Every other is called once. */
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
  /** The id of a job. With `duplicate`, it is that of an earlier one, and nothing was stored. */
  receipt?: string;
  duplicate?: boolean;
  /** What a plain call or an awaited job gave. */
  value?: unknown;
  code?: string;
  error?: string;
}

/** A further call about an operation's job or run. */
export interface Question {
  type: "asked";
  id: string;
  action: "cancel" | "await" | "pause" | "resume" | "redrive" | "signal" | "open";
}

export interface Answer extends Omit<Reply, "type">, Pick<Question, "action"> {
  type: "answered";
  cancelled?: boolean;
  status?: string;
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
  /** For a tick, the cron expression. */
  schedule?: string;
  /** For a step, the result of the charge: its own, or the one that it was given. */
  token?: string;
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

export type Entry = Setup | Call | Reply | Question | Answer | Run | Fault | Crash;

/**
 * `line` is the entry's line in the history. All processes append to one file, so it orders them in real time.
 * `time` is by the machine's true clock.
 */
export type Placed<T = Entry> = T & { line: number; time: number };

/** What the deployment holds once the workload has ended. */
export interface Store {
  registers: Record<string, Task>;
  counters: Record<string, number>;
  /** Each transaction moves 1, and adds its id to both accounts. */
  accounts: Record<string, { balance: number; ids: string[] }>;
  /** The `job` handler adds its task's id to one of these, with its job id as the idempotency key. */
  effects: Record<string, { ids: string[] }>;
  /** The status of each run of the workflow. */
  runs: Record<string, string>;
  /** What the runs of a key, or the child of a run, have committed. */
  ledgers: Record<string, { ids: string[] }>;
  /** The inboxes that still hold jobs which are not dead. */
  backlog: { name: string; jobs: number }[];
  dead: { handler: Handler; id: string; error: string }[];
}
