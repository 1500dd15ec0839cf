import { z } from "zod";
import { ConfigError, type ConfigPath } from "./config-error.ts";

/** An exact name, or a prefix that ends in `*`. */
export const namePattern: z.ZodType<string> = z
  .string({ error: "Expected a name, in quotes if it looks like a number." })
  .regex(/^[^*]*\*?$/, {
    error: "Expected a name, or a prefix followed by one *.",
  });

export const namePatterns: z.ZodType<string[]> = z.array(namePattern, {
  error: "Expected a list of names, such as [orders, 'mail.*'].",
});

export function covers(pattern: string, name: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

/** Shares a name space out among the entries of one worker, so that each name has at most one owner. */
export class NameClaims<Owner> {
  readonly #setting: string;
  readonly #claims: { pattern: string; owner: Owner }[] = [];
  #ownerOfRest: Owner | undefined;

  /** `setting` is the config key that lists the patterns. */
  constructor(setting: string) {
    this.#setting = setting;
  }

  /** Without `patterns`, claims every name that no other entry lists. */
  claim(owner: Owner, patterns: readonly string[] | undefined): void {
    const setting = this.#setting;
    if (patterns) {
      for (const [index, pattern] of patterns.entries()) this.claimOne(owner, pattern, [setting, index]);
    } else if (this.#ownerOfRest === undefined) {
      this.#ownerOfRest = owner;
    } else {
      throw new ConfigError(
        [],
        `Two entries of this worker take the same ${setting}. List "${setting}" on at least one.`,
      );
    }
  }

  /** `path` is where the config says so. */
  claimOne(owner: Owner, pattern: string, path: ConfigPath): void {
    const rival = this.#claims.find(
      (claim) => claim.owner !== owner && (covers(claim.pattern, pattern) || covers(pattern, claim.pattern)),
    );
    if (rival) {
      throw new ConfigError(
        path,
        `"${pattern}" overlaps "${rival.pattern}" of an earlier entry. Give each name to one entry.`,
      );
    }
    this.#claims.push({ pattern, owner });
  }

  isListed(name: string): boolean {
    return this.#claims.some(({ pattern }) => covers(pattern, name));
  }

  ownerOf(name: string): Owner | undefined {
    return this.#claims.find(({ pattern }) => covers(pattern, name))?.owner ?? this.#ownerOfRest;
  }
}
