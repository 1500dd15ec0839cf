import { ignore } from "@iii-ts/protocol";

/** Starts tasks in the order they came, each once its own precondition holds. It does not wait for them to end. */
export class Turnstile {
  #lastStarted: Promise<void> | undefined;

  /** With nobody ahead and no precondition, `start` runs at once. If `precondition` rejects, so does the task. */
  pass<T>(precondition: Promise<unknown> | undefined, start: () => Promise<T>): Promise<T> {
    const ahead = this.#lastStarted;
    if (!ahead && !precondition) return start();
    precondition?.catch(ignore);
    return new Promise<T>((resolve, reject) => {
      const started: Promise<void> = (ahead ? ahead.then(() => precondition) : (precondition as Promise<unknown>))
        .then(() => resolve(start()))
        .catch(reject)
        .then(() => {
          if (this.#lastStarted === started) this.#lastStarted = undefined;
        });
      this.#lastStarted = started;
    });
  }
}
