import { EngineError } from "../errors/errors.ts";
import { LIMITS } from "../limits/limits.ts";

/** The index of the quote that ends the string which starts at `start`. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** Parsed, the three bytes of `{},` take twenty times as many. So a message's parts are counted before it is parsed. */
export function refusalOfDense(text: string): EngineError | undefined {
  if (text.length <= LIMITS.messageContainers) return undefined;
  let [containers, items] = [0, 0];
  for (let index = 0; index < text.length; index++) {
    const sign = text[index];
    if (sign === '"') index = endOfString(text, index);
    else if (sign === ",") items++;
    else if (sign === "{" || sign === "[") containers++;
  }
  if (containers <= LIMITS.messageContainers && items <= LIMITS.messageItems) return undefined;
  return new EngineError(
    "MESSAGE_TOO_LARGE",
    `The message has ${containers} objects and arrays with ${items} items, and the limits are ${LIMITS.messageContainers} and ${LIMITS.messageItems}. Send the data in parts, or as a string.`,
  );
}
