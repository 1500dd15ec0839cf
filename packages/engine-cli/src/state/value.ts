import { LIMITS, messageOf, parseJson, toMilliseconds } from "@iii-ts/protocol";
import { positionIn } from "../client/payload.ts";
import { Failure } from "../failure.ts";
import { note } from "../terminal/output.ts";

async function readInput(): Promise<string> {
  if (process.stdin.isTTY) note("Type the value, then Ctrl-D.");
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > LIMITS.messageBytes) {
      throw new Failure(`The input is over the message limit of ${LIMITS.messageBytes} bytes. Split it.`, "refused");
    }
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new Failure("The input is not UTF-8. Convert it, or encode binary data as base64.", "usage");
  }
}

/** The type never depends on what the value looks like: it is JSON, or with `isText` a string. */
export async function readValue(argument: string, isText: boolean | undefined): Promise<unknown> {
  const text = argument === "-" ? await readInput() : argument;
  if (isText) return text;
  try {
    return parseJson(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new Failure(messageOf(error), "usage");
    const remedy = `To give it as a string, add --text. JSON needs quotes for the shell, as in: '{"plan": "pro"}'`;
    throw new Failure(`The value is not valid JSON${positionIn(error)}. ${remedy}`, "usage");
  }
}

/** A bare number is refused, because some tools mean seconds by it and others milliseconds. */
export function parseTtl(text: string): number {
  const milliseconds = /[a-z]$/i.test(text) ? toMilliseconds(text) : 0;
  if (milliseconds > 0) return milliseconds;
  throw new Failure("--ttl: Expected a length of time with its unit, such as 500ms, 90s, 12h or 7d.", "usage");
}
