import { isJsonObject, parseJson } from "@iii-ts/protocol";
import { Failure } from "../failure.ts";

/** The rest of the parser's message quotes the input, which may be a secret. */
export function positionIn(error: SyntaxError): string {
  return / at position \d+/.exec(error.message)?.[0] ?? "";
}

function parsePayload(json: string): unknown {
  try {
    return parseJson(json);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Failure(
      `The payload is not valid JSON${positionIn(error)}. Quote it for the shell, as in: --json '{"key": "a"}'`,
      "usage",
    );
  }
}

function parsePair(pair: string, index: number): [string, unknown] {
  const equals = pair.indexOf("=");
  if (equals < 1) {
    throw new Failure(
      `Argument ${index + 1} after the function is not key=value. A whole payload goes after --json.`,
      "usage",
    );
  }
  const [key, text] = [pair.slice(0, equals), pair.slice(equals + 1)];
  try {
    return [key, parseJson(text)];
  } catch {
    return [key, text];
  }
}

/** The value of a `key=value` pair is JSON if it parses, and text otherwise. */
export function buildPayload(json: string | undefined, pairs: readonly string[]): unknown {
  const base = json === undefined ? {} : parsePayload(json);
  if (pairs.length === 0) return base;
  if (!isJsonObject(base))
    throw new Failure("key=value pairs can only be added to a payload that is a JSON object.", "usage");
  return { ...base, ...Object.fromEntries(pairs.map(parsePair)) };
}
