import { inspect } from "node:util";

/** A thrown error, or one of its causes, as it travels. */
export interface ErrorLink {
  name: string;
  message: string;
  code?: string;
}

const MOST_LINKS = 10;
const LONGEST_LINK_MESSAGE = 1000;
const LONGEST_TAG = 100;
/** These say nothing that the message does not. */
const PLAIN_NAMES = /^(Engine|(III)?Invocation|NoRetry|RetryAfter)?Error$/;

function linkOf(error: unknown): ErrorLink {
  const { name, message, code } = Object(error) as Record<string, unknown>;
  const hasCode = typeof code === "string" || typeof code === "number";
  const shown = (): string =>
    typeof error === "string" && error ? error : inspect(error, { depth: 1, breakLength: Infinity });
  return {
    name: typeof name === "string" && name ? name.slice(0, LONGEST_TAG) : "Error",
    message: typeof message === "string" ? message : shown(),
    code: hasCode ? String(code).slice(0, LONGEST_TAG) : undefined,
  };
}

function shortened(link: ErrorLink): ErrorLink {
  return { ...link, message: link.message.slice(0, LONGEST_LINK_MESSAGE) };
}

/** Whatever was thrown, and then its causes and the errors that it gathers, each once. */
function linksOf(thrown: unknown): [ErrorLink, ...ErrorLink[]] {
  const seen = new Set<unknown>();
  const visit = (error: unknown): void => {
    if (error === undefined || error === null || seen.has(error) || seen.size === MOST_LINKS) return;
    seen.add(error);
    const { errors, cause } = Object(error) as Record<string, unknown>;
    if (Array.isArray(errors)) errors.slice(0, MOST_LINKS).forEach(visit);
    visit(cause);
  };
  visit(thrown);
  return [linkOf(thrown), ...[...seen].slice(1).map(linkOf).map(shortened)];
}

/** Adds the names and codes that `text` lacks. */
export function tagged(text: string, chain: readonly ErrorLink[] = []): string {
  const tags = new Set(chain.flatMap(({ name, code = "" }) => (PLAIN_NAMES.test(name) ? [code] : [name, code])));
  const missing = [...tags].filter((tag) => !text.includes(tag));
  return missing.length === 0 ? text : `${text} (${missing.join(", ")})`;
}

function sentenceOf(link: ErrorLink): string {
  return tagged(link.message || link.name, [link]);
}

/**
 * The message starts with the thrown error's own and goes on with its causes, because it is all that iii's clients
 * pass on. `chain` is left out where it would add nothing.
 */
export function unravel(thrown: unknown): { message: string; chain?: ErrorLink[] } {
  const [first, ...causes] = linksOf(thrown);
  const untold = causes.filter(({ message }) => !message || !first.message.includes(message));
  const isTold = first.message !== "" && untold.length === 0;
  const head = { ...first, message: first.message.slice(0, 4 * LONGEST_LINK_MESSAGE) };
  const message = isTold ? first.message : [head, ...untold].map(sentenceOf).join("; caused by: ");
  const isPlain = causes.length === 0 && first.name === "Error" && first.code === undefined;
  return { message, chain: isPlain ? undefined : [shortened(first), ...causes] };
}

/** Accepts whatever another program sent as a chain. */
export function readChain(sent: unknown): ErrorLink[] | undefined {
  return Array.isArray(sent) ? sent.slice(0, MOST_LINKS).map(linkOf).map(shortened) : undefined;
}
