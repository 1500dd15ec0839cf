import { existsSync } from "node:fs";
import type { Logger } from "@iii-ts/core";
import { ignore } from "@iii-ts/protocol";
import { checkWhole } from "../config/faults.ts";
import { findConfigFile } from "../config/find.ts";
import { readSource } from "../config/load.ts";
import { describeFailure, Failure } from "../failure.ts";
import { type PlannedEntry, plannedEntriesOf } from "../maintenance/deployment.ts";
import { note, type OutputOptions, report } from "../terminal/output.ts";
import { json } from "../terminal/text.ts";

function checkBackends(entries: readonly PlannedEntry[], log: Logger): void {
  const twin = entries.find(({ file }, index) => file && entries.findIndex((other) => other.file === file) < index);
  if (twin) throw new Failure(`Two entries keep their data in ${twin.file}. Give each a file_path of its own.`);
  for (const { kind, selection, lacks } of entries) {
    if (lacks) continue;
    const needs = kind === "state" ? "iii-cron" : "a queue's settings";
    log.info(
      {},
      `The "${selection.name}" adapter shows what it lacks only once it is open, so a start may still refuse ${needs}`,
    );
  }
}

/** `iii config check`. Having no file to check is a failure, although an engine would start without one. */
export async function checkConfig(named: string | undefined, options: OutputOptions): Promise<void> {
  const notes: string[] = [];
  const record = (fields: object, message: string): void => {
    notes.push(Object.keys(fields).length > 0 ? `${message}: ${json(fields)}` : `${message}.`);
    if (!options.json) note(`Note: ${notes.at(-1)}`);
  };
  const log: Logger = { debug: ignore, info: record, warn: record, error: record };
  const cwd = process.cwd();
  const file = findConfigFile({ config: named }, cwd, log);
  if (file === undefined)
    throw new Failure("There is no config.yaml or config.yml here. Name a file, or run: iii init", "notFound");
  if (!existsSync(file)) throw new Failure(`${file}: There is no such file.`, "notFound");
  try {
    const context = { cwd, env: process.env, log };
    await checkWhole(await readSource(file, context), context);
    checkBackends(await plannedEntriesOf(file), log);
  } catch (error) {
    await report(options, { file, valid: false, error: describeFailure(error), notes });
    throw error;
  }
  await report(options, { file, valid: true, notes }, `${file} is valid. No backend or port was opened.`);
}
