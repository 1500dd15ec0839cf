import { maxValueBytes } from "@iii-ts/core/worker";
import { checkValue, type JsonText, LIMITS, messageOf } from "@iii-ts/protocol";

const MOST_SHOWN = 20;

/** Counts the items of a list that could be as long as the data, and keeps the first few. */
class Sample {
  count = 0;
  readonly #first: string[] = [];

  add(line: string): void {
    if (++this.count <= MOST_SHOWN) this.#first.push(line);
  }

  get lines(): string[] {
    return this.count > MOST_SHOWN ? [...this.#first, `There are ${this.count - MOST_SHOWN} more.`] : this.#first;
  }
}

/** What one reading of iii's data has to tell its user. */
export class Findings {
  /** Each stops an import, unless that may leave data out. */
  readonly leftOut: Sample = new Sample();
  /** The values of `--stream` and `--subscriber` that settled something. */
  readonly usedChoices = new Set<string>();
  readonly #counts = new Map<string, number>();

  get notes(): string[] {
    return [...this.#counts].map(([what, count]) => `${what}: ${count.toLocaleString("en-US")}`);
  }

  count(what: string): void {
    this.#counts.set(what, (this.#counts.get(what) ?? 0) + 1);
  }

  leaveOut(what: string, reason: unknown): void {
    this.leftOut.add(`${what}: ${messageOf(reason)}`);
  }

  /** Gives nothing if `read` throws, and leaves `what` out. */
  attempt<T>(what: () => string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.leaveOut(what(), error);
      return undefined;
    }
  }

  /** Throws for a value or a payload that no engine could hand out. */
  checkText(text: JsonText): void {
    const bytes = Buffer.byteLength(text);
    if (bytes > LIMITS.valueBytes) {
      if (!maxValueBytes.safeParse(bytes).success) throw new Error(`${bytes} bytes are more than any value may have.`);
      this.count("Values over 8 MiB, which can be written again only under a higher max_value_bytes");
    }
    checkValue(JSON.parse(text));
  }
}
