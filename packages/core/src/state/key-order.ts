/** Lifts surrogates above the rest of the basic plane, where UTF-8 has the characters that they stand for. */
function utf8Rank(codeUnit: number): number {
  return codeUnit >= 0xd800 && codeUnit < 0xe000 ? codeUnit + 0x2800 : codeUnit;
}

/** The order of keys and scopes on every adapter: by UTF-8 bytes, which differs from JavaScript's `<`. */
export function compareKeys(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    const difference = utf8Rank(left.charCodeAt(index)) - utf8Rank(right.charCodeAt(index));
    if (difference !== 0) return difference;
  }
  return left.length - right.length;
}
