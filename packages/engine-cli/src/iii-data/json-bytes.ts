import type { JsonText } from "@iii-ts/protocol";

const CHUNK_BYTES = 256 * 1024;
const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');
const utf8 = new TextDecoder("utf-8", { fatal: true });

type Read = (start: number, end: number) => Buffer;

/**
 * A JSON value that is taken apart where it lies, without being parsed. So it may be larger than memory, and each
 * piece keeps its text: the order of its members, and every digit. Only parsing a piece shows that it is valid.
 */
export class JsonBytes {
  readonly #read: Read;
  readonly #start: number;
  readonly #end: number;

  constructor(read: Read, start: number, end: number) {
    this.#read = read;
    this.#start = start;
    this.#end = end;
  }

  static of(text: JsonText): JsonBytes {
    const bytes = Buffer.from(text);
    return new JsonBytes((start, end) => bytes.subarray(start, end), 0, bytes.length);
  }

  get text(): JsonText {
    return utf8.decode(this.#read(this.#start, this.#end));
  }

  get string(): string {
    const value: unknown = JSON.parse(this.text);
    if (typeof value !== "string") throw new Error("Expected a string.");
    return value;
  }

  items(): Generator<JsonBytes> {
    return this.#pieces(OPEN_LIST);
  }

  *members(): Generator<[name: string, value: JsonBytes]> {
    let name: string | undefined;
    for (const piece of this.#pieces(OPEN_OBJECT)) {
      if (name !== undefined) yield [name, piece];
      name = name === undefined ? piece.string : undefined;
    }
    if (name !== undefined) throw new Error("Its last member has no value.");
  }

  member(wanted: string): JsonBytes {
    for (const [name, value] of this.members()) if (name === wanted) return value;
    throw new Error(`It has no member ${JSON.stringify(wanted)}.`);
  }

  /** What lies between the outermost brackets, commas and colons. */
  *#pieces(opener: number | undefined): Generator<JsonBytes> {
    if (this.#read(this.#start, this.#start + 1)[0] !== opener) throw new Error("Its JSON has another shape.");
    let [depth, from, isInString, isEscaped] = [1, this.#start + 1, false, false];
    for (let offset = from; offset < this.#end; offset += CHUNK_BYTES) {
      const chunk = this.#read(offset, Math.min(offset + CHUNK_BYTES, this.#end));
      for (let index = 0; index < chunk.length; index++) {
        const byte = chunk[index];
        if (isInString) {
          isInString = isEscaped || byte !== QUOTE;
          isEscaped = !isEscaped && byte === BACKSLASH;
        } else if (byte === QUOTE) isInString = true;
        else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
        else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT ? --depth === 0 : depth === 1 && isSeparator(byte)) {
          const at = offset + index;
          if (at > this.#start + 1) yield new JsonBytes(this.#read, from, at);
          if (depth === 0 && at === this.#end - 1) return;
          if (depth === 0) throw new Error("Something follows its JSON.");
          from = at + 1;
        }
      }
    }
    throw new Error("Its JSON is cut short.");
  }
}

function isSeparator(byte: number | undefined): boolean {
  return byte === COMMA || byte === COLON;
}
