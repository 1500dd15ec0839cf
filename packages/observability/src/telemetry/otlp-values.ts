import type { JsonObject } from "@iii-ts/core";
import { isJsonObject } from "@iii-ts/core/protocol";

const DEEPEST = 16;
/** What a value costs beyond its text, so that a long list of numbers runs out of room too. */
const VALUE_COST = 8;

/** Turns the OTLP/JSON values of one record into plain ones, and cuts off whatever exceeds the record's room. */
export class ValueReader {
  isTruncated = false;
  #room: number;

  constructor(characters: number) {
    this.#room = characters;
  }

  /** The result is a copy, because a slice would keep the whole of a long text in memory. */
  text(text: string): string {
    const room = Math.max(this.#room, 0);
    this.#room -= text.length;
    if (text.length <= room) return text;
    this.isTruncated = true;
    return `${Buffer.from(text.slice(0, room)).toString()}…`;
  }

  /** Reads a list of `{ key, value }`. */
  attributes(list: unknown, depth = 0): JsonObject {
    const entries = this.#items(list, (item) =>
      isJsonObject(item) && typeof item.key === "string" ? [[this.text(item.key), this.value(item.value, depth)]] : [],
    );
    return Object.fromEntries(entries.flat());
  }

  /** Reads the items of a list while there is room. */
  #items<Result>(list: unknown, read: (item: unknown) => Result): Result[] {
    const results: Result[] = [];
    for (const item of Array.isArray(list) ? list : []) {
      this.#room -= VALUE_COST;
      if (this.#room < 0) {
        this.isTruncated = true;
        break;
      }
      results.push(read(item));
    }
    return results;
  }

  value(value: unknown, depth = 0): unknown {
    if (!isJsonObject(value)) return null;
    if (depth > DEEPEST) {
      this.isTruncated = true;
      return null;
    }
    const { stringValue, bytesValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = value;
    if (isJsonObject(kvlistValue)) return this.attributes(kvlistValue.values, depth + 1);
    if (isJsonObject(arrayValue)) return this.#items(arrayValue.values, (item) => this.value(item, depth + 1));
    // OTLP/JSON writes integers as text. One that a number cannot hold stays text.
    if (typeof intValue === "string" && Number.isSafeInteger(Number(intValue))) return Number(intValue);
    const scalar = stringValue ?? bytesValue ?? boolValue ?? intValue ?? doubleValue;
    if (typeof scalar === "string") return this.text(scalar);
    return typeof scalar === "number" || typeof scalar === "boolean" ? scalar : null;
  }
}
