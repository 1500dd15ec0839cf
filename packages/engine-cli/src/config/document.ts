import { type ConfigPath, isConfigError } from "@iii-ts/core/worker";
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
  type YAMLMap,
} from "yaml";
import type { Environment } from "../environment.ts";
import { Failure } from "../failure.ts";
import { SetAside } from "./set-aside.ts";
import { Variables } from "./variables.ts";
import { describePasteDamage, describeYamlProblem } from "./yaml-problems.ts";

function offsetOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

/** As `workers[0].config.port`. A missing space makes `token:secret` one key, so a key is cut at such a sign. */
function formatPath(path: ConfigPath): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
  const last = steps.pop()?.replace(/(?<!:)([:=\s])(?!:).+/s, "$1…") ?? "";
  return `${steps.join("")}${last}`.replace(/^\./, "");
}

/** The keys and indexes that lead to `node`. */
function pathTo(node: unknown, ancestors: readonly unknown[]): ConfigPath {
  return ancestors.flatMap<string | number>((parent, depth) => {
    if (isSeq(parent)) return parent.items.indexOf(ancestors[depth + 1] ?? node);
    return isPair(parent) ? String(parent.key) : [];
  });
}

/** A fault at a known place in a config file. */
export class FileFault extends Failure {
  line = 0;
  path: ConfigPath = [];
  /** Whether it appeared only because the part with an earlier fault was left out. */
  isConsequence = false;
}

/** A parsed config file, with its variables filled in, that knows the line of each key. */
export class ConfigDocument {
  /** Bad variables and repeated keys. They are collected and not thrown, because the rest of the file can be read. */
  readonly faults: FileFault[] = [];
  readonly #value: unknown;
  readonly #aside = new SetAside();
  readonly #file: string;
  readonly #text: string;
  readonly #lines = new LineCounter();
  readonly #yaml: Document;

  constructor(file: string, text: string, env: Environment) {
    const variables = new Variables(text.replaceAll(/\r\n?/g, "\n"), env);
    this.#file = file;
    this.#text = variables.markedText;
    this.#yaml = parseDocument(this.#text, {
      lineCounter: this.#lines,
      merge: true,
      stringKeys: true,
      uniqueKeys: false,
    });
    const [fault] = [...this.#yaml.errors, ...this.#yaml.warnings];
    if (fault) throw this.#failureAt(fault.pos[0], describeYamlProblem(fault.code));
    visit(this.#yaml, {
      Alias: (_, alias) => {
        if (!alias.resolve(this.#yaml)) throw this.#failureAt(offsetOf(alias), describeYamlProblem("BAD_ALIAS"));
      },
      Scalar: (role, scalar, ancestors) => {
        const parent = ancestors.at(-1);
        const fault = this.#fill(
          variables,
          scalar,
          role === "value" && isPair(parent) ? String(parent.key) : undefined,
        );
        if (fault) this.faults.push(Object.assign(fault, { path: pathTo(scalar, ancestors) }));
      },
    });
    visit(this.#yaml, { Map: (_, map) => this.#noteRepeatedKeys(map) });
    this.#value = this.#yaml.toJS();
    for (const { path } of this.faults) this.setAside(path);
  }

  get value(): unknown {
    return this.#aside.from(this.#value);
  }

  /** Leaves a fault's part out of `value`. False if that would be the whole file. */
  setAside(path: ConfigPath): boolean {
    return this.#aside.add(this.#value, path);
  }

  /** For a problem at a path in `value`. */
  failure(pathInValue: ConfigPath, problem: string): FileFault {
    const path = this.#aside.restore(pathInValue);
    return Object.assign(this.#locate(path, problem), { path, isConsequence: this.#aside.explains(path, problem) });
  }

  /** Points at the key, or at the nearest block around it when the file does not have it. */
  #locate(path: ConfigPath, problem: string): FileFault {
    let node: unknown = this.#yaml.contents;
    let offset = offsetOf(node);
    for (const step of path) {
      const child = this.#child(node, step);
      if (!child) break;
      node = child.value;
      offset = offsetOf(child.key) ?? offset;
    }
    if (node === null && offset !== undefined) {
      // In braces, `token:abc` and the end of `token: ab,c` are keys with no value, so such a key is not repeated.
      const hint = "An item in these braces is not key: value. Put a space after each colon, and quotes around commas.";
      return this.#failureAt(offset, `${formatPath([...path.slice(0, -1), "…"])}: ${problem} ${hint}`);
    }
    return this.#failureAt(offset, path.length > 0 ? `${formatPath(path)}: ${problem}` : problem);
  }

  #failureAt(offset: number | undefined, problem: string): FileFault {
    const { line } = this.#lines.linePos(offset ?? 0);
    const damage = describePasteDamage(this.#text.split("\n")[line - 1] ?? "");
    return Object.assign(new FileFault(`${this.#file}:${line}: ${problem}${damage ? ` ${damage}` : ""}`), { line });
  }

  #fill(variables: Variables, scalar: Scalar, key: string | undefined): FileFault | undefined {
    if (typeof scalar.value !== "string") return undefined;
    try {
      const mayBeTyped = key !== undefined && scalar.type === "PLAIN" && !scalar.tag;
      scalar.value = mayBeTyped ? variables.fillUnquoted(scalar.value, key) : variables.fillText(scalar.value);
      return undefined;
    } catch (error) {
      if (!isConfigError(error)) throw error;
      return this.#failureAt(offsetOf(scalar), key ? `${formatPath([key])}: ${error.problem}` : error.problem);
    }
  }

  /** Not left to the parser, which sees keys before their variables are filled in. */
  #noteRepeatedKeys({ items }: YAMLMap): void {
    const seen = new Set<string>();
    for (const { key } of items) {
      const name = String(key);
      if (seen.has(name))
        this.faults.push(
          this.#failureAt(offsetOf(key), `${formatPath([name])}: This key appears twice in its block. Keep one.`),
        );
      seen.add(name);
    }
  }

  #child(parent: unknown, step: string | number): { key: unknown; value: unknown } | undefined {
    const node = isAlias(parent) ? parent.resolve(this.#yaml) : parent;
    if (isSeq(node)) return { key: node.items[Number(step)], value: node.items[Number(step)] };
    return isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === String(step)) : undefined;
  }
}
