import { quote } from "shlex";
import { printable } from "../terminal/text.ts";
import { type ConnectionOptions, parseUrls } from "./connection-options.ts";

/** Printing would alter a word with control characters, so those are spelt as bytes, which bash and zsh read. */
export function shellWord(word: string): string {
  if (printable(word) === word) return quote(word);
  return `$'${Buffer.from(word).toString("hex").replaceAll(/../g, "\\x$&")}'`;
}

/** A command to paste into a shell. It goes to the same engine as this one did, and never repeats a token. */
export function commandLine(
  { url, address, port }: Partial<ConnectionOptions>,
  command: string,
  operands: readonly string[] = [],
  flags: readonly string[] = [],
): string {
  const bareUrls = url ? parseUrls("--url", url).map(({ origin, pathname }) => origin + pathname) : [];
  const target = Object.entries({ url: bareUrls.join(","), address, port });
  const options = [...flags, ...target.flatMap(([name, value]) => (value ? [`--${name}`, value] : []))];
  const looksLikeOption = operands.some((operand) => operand.startsWith("-"));
  const words = looksLikeOption ? [...options, "--", ...operands] : [...operands, ...options];
  return ["iii", command, ...words.map(shellWord)].join(" ");
}
