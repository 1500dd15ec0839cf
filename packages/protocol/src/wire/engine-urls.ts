import { DEFAULT_PORT } from "./messages.ts";

/** Any other comma belongs to its URL, as one in a token does. */
const COMMA_BEFORE_URL = /,(?=\s*(?:ws|http)s?:\/\/)/i;
/** A second address that ended up in the host or the path, because it lacks its scheme or its comma. */
const STRAY_ADDRESS = /^[^/]*[,;]|(?:[,;]|%20)\w+:\/\//;

function parseOne(text: unknown): URL | undefined {
  if (typeof text !== "string" || !/^\s*(ws|http)s?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  return url.hash || STRAY_ADDRESS.test(url.host + url.pathname) ? undefined : url;
}

/** Reads a list of engines: an array, or one text with commas. The problem repeats no URL, since one may hold a token. */
export function parseEngineUrls(given: string | readonly unknown[], refusal: (problem: string) => Error): URL[] {
  const texts = typeof given === "string" ? given.split(COMMA_BEFORE_URL) : given;
  const urls = texts.map(parseOne);
  if (urls.length > 0 && urls.every((url) => url !== undefined)) return urls;
  const fault = texts.length > 1 ? ` Number ${urls.indexOf(undefined) + 1} in the list is not one.` : "";
  throw refusal(
    `Expected a URL such as ws://127.0.0.1:${DEFAULT_PORT}, or several with commas between them, each with its own ws:// or wss://.${fault}`,
  );
}
