import { ignore } from "@iii-ts/protocol";

/** Runs the tasks of one key one after another, in the order they came, and those of different keys side by side. */
export class KeyedTurns {
  readonly #lastEnded = new Map<string, Promise<void>>();

  take<T>(key: string, task: () => Promise<T>): Promise<T> {
    const result = Promise.resolve(this.#lastEnded.get(key)).then(task);
    const ended: Promise<void> = result.catch(ignore).then(() => {
      if (this.#lastEnded.get(key) === ended) this.#lastEnded.delete(key);
    });
    this.#lastEnded.set(key, ended);
    return result;
  }
}
