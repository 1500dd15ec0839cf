const TEXT_TYPE_ID = 25;

/** Many rows travel as one array for each column. */
export function columnsOf(rows: readonly (readonly unknown[])[]): unknown[][] {
  return (rows[0] ?? []).map((_, column) => rows.map((row) => row[column]));
}

/** Measuring a short text would take as long as writing it. */
function roomFor(text: string): number {
  return text.length < 512 ? text.length * 3 : Buffer.byteLength(text);
}

/**
 * Texts go in the binary form of `text[]`, and their statement must take that type. The driver would escape each
 * quote of their JSON, which costs both ends more than storing it.
 */
export function encodeArray(items: readonly unknown[]): Buffer | string {
  // `unnest` fills a short column with NULL.
  if (items.every((item) => item === null || item === undefined)) return "{}";
  if (!items.some((item) => typeof item === "string")) return `{${items.map((item) => item ?? "NULL")}}`;
  const texts = items as (string | null | undefined)[];
  const header = [1, 0, TEXT_TYPE_ID, texts.length, 1]; // Dimensions, flags, type, length, first index.
  const size = texts.reduce((sum, text) => sum + 4 + (text ? roomFor(text) : 0), header.length * 4);
  const buffer = Buffer.allocUnsafe(size);
  let end = header.reduce((at, field) => buffer.writeInt32BE(field, at), 0);
  for (const text of texts) {
    const length = typeof text === "string" ? buffer.write(text, end + 4) : -1;
    end = buffer.writeInt32BE(length, end) + Math.max(length, 0);
  }
  return buffer.subarray(0, end);
}
