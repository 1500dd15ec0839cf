import { toErrorBody } from "@iii-ts/protocol";
import { InvocationError } from "./errors.ts";

const MOST_REMEMBERED = 1000;

/** Passes problems that belong to no call to `onError`. A callback that throws never disturbs the client. */
export class Reporter {
  readonly #onError: (error: InvocationError) => void;
  readonly #seen = new Set<string>();

  constructor(onError: (error: InvocationError) => void) {
    this.#onError = onError;
  }

  readonly report = (error: InvocationError): void => {
    try {
      this.#onError(error);
    } catch (thrown) {
      console.error("[iii] onError threw", thrown, "while handling", error);
    }
  };

  /** For refusals, which come again with every reconnect. */
  reportOnce(error: InvocationError, subject = ""): void {
    const key = `${subject} ${error.message}`;
    if (this.#seen.has(key)) return;
    if (this.#seen.size === MOST_REMEMBERED) this.#seen.clear();
    this.#seen.add(key);
    this.report(error);
  }

  async guard(callback: () => unknown): Promise<void> {
    try {
      await callback();
    } catch (thrown) {
      const { message, stacktrace, chain } = toErrorBody(thrown);
      this.report(new InvocationError({ code: "CALLBACK_FAILED", message, stacktrace, chain }));
    }
  }
}
