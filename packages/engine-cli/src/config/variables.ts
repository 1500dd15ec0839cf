// `${NAME:default}` is swapped for a mark before the YAML is parsed, and filled in afterwards. So what a variable
// holds can never change the structure of the file or its line numbers, and comments are never looked at.
import { ConfigError } from "@iii-ts/core";
import { parseDocument } from "yaml";
import type { Environment } from "../environment.ts";
import { VERSION } from "../version.ts";

const REFERENCE = /\$\{([^}:\r\n]+)(?::([^}\r\n]*))?\}/g;
/** Private-use characters, which YAML takes as plain text in every position. */
const MARK = /\uE000(\d+)\uE001/g;
const LONE_MARK = new RegExp(`^${MARK.source}$`);
/** These stay text even when a variable holds only digits. */
const TEXT_KEY = /(token|password|secret|path|prefix)$/i;

interface Reference {
  name: string;
  fallback: string | undefined;
}

function refuse(problem: string): never {
  throw new ConfigError([], problem);
}

/** Only what reads back the same is converted, so `007` and `1e5` stay as they are. */
function typed(text: string): unknown {
  if (text === "") return null;
  if (text === "true" || text === "false") return text === "true";
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

/** A default is part of the file, so its author may have written it as YAML. */
function typedDefault(text: string): unknown {
  if (!/^(["'[]|null$|~$)/.test(text)) return typed(text);
  const document = parseDocument(text);
  return document.errors.length === 0 ? document.toJS() : text;
}

export class Variables {
  /** The file with marks in place of references. */
  readonly markedText: string;
  readonly #references: Reference[] = [];
  readonly #env: Environment;

  constructor(text: string, env: Environment) {
    this.#env = env;
    this.markedText = text.replaceAll(
      REFERENCE,
      (_, name: string, fallback?: string) => `\uE000${this.#references.push({ name, fallback }) - 1}\uE001`,
    );
  }

  fillText(marked: string): string {
    if (marked.includes("${")) refuse(`A variable is written \${NAME} or \${NAME:default}, on one line.`);
    return marked.replaceAll(MARK, (_, index: string) => this.#valueOf(this.#references[Number(index)] as Reference));
  }

  /** For the value of `key` when it has no quotes: it may become a number, a boolean or nothing. */
  fillUnquoted(marked: string, key: string): unknown {
    const text = this.fillText(marked);
    if (text === marked) return text;
    const lone = this.#references[Number(LONE_MARK.exec(marked)?.[1])];
    const value = lone && this.#env[lone.name] === undefined ? typedDefault(text) : typed(text);
    return TEXT_KEY.test(key) && (typeof value === "number" || typeof value === "boolean") ? text : value;
  }

  #valueOf({ name, fallback }: Reference): string {
    if (!/^[\w.-]+$/.test(name)) refuse(`A variable's name has only letters, digits and _, as in \${NAME:default}.`);
    if (fallback?.includes("${")) refuse(`The default of ${name} holds another variable. They cannot be nested.`);
    const value = this.#env[name];
    if (value !== undefined) return value;
    if (fallback === undefined) {
      refuse(`The environment variable ${name} is not set. Set it, or give a default: \${${name}:default}.`);
    }
    if (/^-(?!\d+$)/.test(fallback)) {
      refuse(`The default of ${name} starts with "-". Write \${${name}:default}, not a shell's \${${name}:-default}.`);
    }
    return fallback === "__III_ENGINE_VERSION__" ? VERSION : fallback;
  }
}
