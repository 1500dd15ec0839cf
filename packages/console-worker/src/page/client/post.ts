/** Unless a request is known to take long, the visitor hears within 10 s that it got no answer. */
export const PATIENCE_MS = 8000;

/** The request may have taken effect all the same. */
const IN_DOUBT = ["UNREACHABLE", "OUTCOME_UNKNOWN"];
const OUTAGES = [...IN_DOUBT, "NOT_APPLIED", "SHUTTING_DOWN", "PASS_UNCHECKED", "TOKEN_MISSING"];

export class Failure extends Error {
  readonly code: string;
  /** Whether the same request may work later. */
  readonly isOutage: boolean;
  readonly isInDoubt: boolean;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
    this.isOutage = OUTAGES.includes(code);
    this.isInDoubt = IN_DOUBT.includes(code);
  }
}

/** Rejects with a `Failure`. */
export async function post<Result>(
  name: string,
  request: unknown,
  headers: Record<string, string>,
  signal = AbortSignal.timeout(PATIENCE_MS),
): Promise<Result> {
  const reply: { result: Result; error?: { code: string; message: string } } = await fetch(`api/${name}`, {
    method: "POST",
    headers: { ...headers, "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal,
  })
    .then((response) => response.json())
    .catch(() => undefined);
  // A proxy in front of a stopped engine answers in a form of its own.
  if (reply?.error?.code) throw new Failure(reply.error.code, reply.error.message);
  if (reply?.result === undefined) throw new Failure("UNREACHABLE", "The engine did not answer.");
  return reply.result;
}

/** For a download, or for work on many jobs. */
export function longPatience(): AbortSignal {
  return AbortSignal.timeout(10 * 60_000);
}
