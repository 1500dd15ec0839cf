import { codeOf, messageOf } from "@iii-ts/protocol";

export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  notFound: 3,
  /** By the engine, or for want of a confirmation. Nothing changed. */
  refused: 4,
  unreachable: 5,
  /** The engine is there, but is stopping or cannot reach a backend. */
  notReady: 6,
  /** The request was sent, and may have taken effect. */
  outcomeUnknown: 7,
  /** Only from `iii status --check`, as is the next. */
  stuck: 8,
  /** The engine cannot see everything, and nothing that it sees is stuck. */
  healthUnknown: 9,
  /** Only from `iii workflow check`: the build would pause some runs, or lacks their workflow. */
  incompatible: 10,
} as const;

export type FailureKind = Exclude<keyof typeof EXIT, "ok">;

/** A failure that the user can put right. Its message says how, and its kind decides the exit code. */
export class Failure extends Error {
  override readonly name: string = "Failure";
  readonly kind: FailureKind;

  constructor(message: string, kind: FailureKind = "failed") {
    super(message);
    this.kind = kind;
  }
}

function isBug(error: unknown): error is Error {
  return (error instanceof TypeError || error instanceof ReferenceError) && codeOf(error) === undefined;
}

/** Only a programming error gets a stack trace. Drivers quote URLs, so passwords in those are hidden. */
export function describeFailure(error: unknown): string {
  const text = (isBug(error) && error.stack) || messageOf(error);
  return text.replaceAll(/(:\/\/[^\s:/@"]*:)[^\s"]*@/g, "$1***@");
}
