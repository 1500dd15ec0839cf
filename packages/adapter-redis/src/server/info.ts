/** What a server says of itself, by name. */
export type Facts = Record<string, string | undefined>;

export function parseInfo(text: string): Facts {
  const facts: Facts = {};
  for (const [, name, value] of text.matchAll(/^(\w+):(.*)$/gm)) facts[name as string] = value;
  return facts;
}

/** For the commands that answer with a name, its value, the next name and so on. */
export function factsOfPairs(pairs: readonly string[]): Facts {
  const facts: Facts = {};
  for (let at = 0; at < pairs.length; at += 2) facts[pairs[at] as string] = pairs[at + 1];
  return facts;
}
