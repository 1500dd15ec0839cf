import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Logger } from "@iii-ts/core";
import { codeOf, messageOf } from "@iii-ts/protocol";
import { Failure } from "../failure.ts";

export interface ConfigChoice {
  config?: string;
  useDefaultConfig?: boolean;
}

const USUAL_NAMES = ["config.yaml", "config.yml"];

const READ_PROBLEMS: Record<string, string> = {
  ENOENT: "There is no such file.",
  EISDIR: "This is a folder. Name the config file in it.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "The file is not UTF-8 text. Save it as UTF-8.",
};

/** The file to read, as the user would name it, or `undefined` for the defaults. */
export function findConfigFile(choice: ConfigChoice, cwd: string, log: Logger): string | undefined {
  if (choice.useDefaultConfig) return undefined;
  if (choice.config === "") throw new Failure("--config is empty. Name a file, or leave the option out.");
  if (choice.config !== undefined) return choice.config;
  const [file, unread] = USUAL_NAMES.filter((name) => existsSync(resolve(cwd, name)));
  if (unread) log.warn({}, `Reading ${file}, and not the ${unread} beside it`);
  return file;
}

export async function readConfigText(file: string, cwd: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(resolve(cwd, file)));
  } catch (error) {
    throw new Failure(`${file}: ${READ_PROBLEMS[codeOf(error) ?? ""] ?? messageOf(error)}`);
  }
}
