import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { OpenEntry } from "@iii-ts/maintenance";
import { shellWord } from "../../client/command-line.ts";
import { describeFailure, Failure } from "../../failure.ts";
import { PARTS, readRecord, writeRecord } from "../../iii-data/import-records.ts";
import type { Part } from "../../iii-data/places.ts";
import { digestOf, holdsData, holdsFiles, openSource, type Source } from "../../iii-data/sources.ts";
import { type ConfirmOptions, confirm } from "../../terminal/confirm.ts";
import { note, type OutputOptions, report } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { type Column, Table } from "../../terminal/table.ts";
import { loadQuietly, OpenBackends, plannedEntriesIn, refusal } from "../deployment.ts";
import { clearData } from "../migrate/target.ts";
import type { Choices } from "./names.ts";
import { type Pass, pass, type Row } from "./passes.ts";

interface ImportOptions extends OutputOptions, ConfirmOptions, Choices {
  config?: string;
  partial?: boolean;
  replace?: boolean;
}

const COLUMNS: Column<Row>[] = [
  { title: "DATA", cell: (row) => row.data },
  { title: "KEYS", cell: (row) => row.keys, align: "right" },
  { title: "PENDING", cell: (row) => row.pending, align: "right" },
  { title: "DEAD", cell: (row) => row.dead, align: "right" },
  { title: "TARGET", cell: (row) => row.target },
];

const TO_REPLACE = "To delete all that this engine has stored and import afresh, add --replace.";

/** iii's projects usually keep their stores in `data`. */
function overlookedFolders(baseDir: string, sources: readonly Source[]): string[] {
  const data = join(baseDir, "data");
  const names = statSync(data, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(data) : [];
  return [data, ...names.map((name) => join(data, name))]
    .filter((folder) => !sources.some(({ location }) => location === folder) && holdsFiles(folder))
    .map((folder) => `${folder} has .bin files, but is no entry's file_path, so it is not read.`);
}

function digestOfPart(part: Part, sources: readonly Source[]): Promise<string | undefined> {
  return digestOf(sources.filter((source) => source.part === part));
}

/** Tells the parts that were imported earlier from those that are due, and gives the digest of each of those. */
async function sortParts(
  { sources, entries }: Pass,
  { replace }: ImportOptions,
): Promise<{ due: Map<Part, string>; earlier: Part[] }> {
  const [due, earlier]: [Map<Part, string>, Part[]] = [new Map(), []];
  for (const part of new Set(sources.map((source) => source.part))) {
    const digest = await digestOfPart(part, sources);
    const record = replace ? undefined : await readRecord(part, entries);
    if (record && record.digest !== digest) {
      const when = record.finishedAt ? `of ${new Date(record.finishedAt).toISOString()}` : "that did not finish";
      throw refusal(`iii has changed its ${part} since the import ${when}. ${TO_REPLACE}`);
    }
    if (record?.finishedAt) earlier.push(part);
    else if (digest) due.set(part, digest);
  }
  return { due, earlier };
}

/** Gives how much will be left out. */
async function survey(work: Pass, options: ImportOptions, isWhole: boolean): Promise<number> {
  const { leftOut, usedChoices } = (await pass("survey", work)).findings;
  if (leftOut.count > 0 && !options.partial) {
    throw refusal([...leftOut.lines, "Put that right, or add --partial to import the rest without it."].join("\n"));
  }
  const unused = isWhole && [...options.stream, ...options.subscriber].find((choice) => !usedChoices.has(choice));
  if (unused) throw refusal(`${JSON.stringify(unused)} fits nothing in iii's data. Correct it, or leave it out.`);
  return leftOut.count;
}

/** Until the records say otherwise, no engine starts, and only another `--replace` goes on. */
async function clear(entries: readonly OpenEntry[]): Promise<void> {
  for (const part of PARTS) await writeRecord(part, entries, { digest: "" });
  for (const entry of entries) await clearData(entry);
}

async function copy(work: Pass, due: Map<Part, string>, leftOut: number, { replace }: ImportOptions) {
  const { sources, entries } = work;
  if (replace) await clear(entries);
  for (const [part, digest] of due) await writeRecord(part, entries, { digest });
  if (replace) for (const part of PARTS) if (!due.has(part)) await writeRecord(part, entries, undefined);
  const result = await pass("copy", work);
  work.update("Checking that iii's data has not changed");
  for (const [part, digest] of due) {
    if ((await digestOfPart(part, sources)) !== digest)
      throw new Failure(`iii changed its ${part} meanwhile. Stop iii.`);
  }
  const failed = result.findings.leftOut;
  if (failed.count !== leftOut) throw new Failure(failed.lines.join("\n"));
  for (const [part, digest] of due) {
    const filled = [...(result.targets.get(part) ?? entries)];
    const others = entries.filter((entry) => !filled.some(({ storeId }) => storeId === entry.storeId));
    await writeRecord(part, filled, { digest, finishedAt: Date.now() });
    await writeRecord(part, others, undefined);
  }
  return result;
}

async function importInto(entries: OpenEntry[], sources: Source[], options: ImportOptions) {
  if (options.replace) {
    await confirm(options, `This deletes all state and jobs in ${entries.map(({ label }) => label).join(" and ")}.`);
  }
  return withProgress("Reading iii's data", async (update) => {
    const whole = { sources, entries, choices: options, update };
    const { due, earlier } = await sortParts(whole, options);
    const work = { ...whole, sources: sources.filter(({ part }) => due.has(part)) };
    const leftOut = await survey(work, options, earlier.length === 0);
    const result = await copy(work, due, leftOut, options).catch((error) => {
      throw new Failure(
        `${describeFailure(error)}\nThe import has not finished, and iii's data is intact. Run it again.`,
      );
    });
    return { ...result, earlier };
  });
}

/** `iii import`. */
export async function importData(options: ImportOptions): Promise<void> {
  const config = await loadQuietly(options.config);
  const { baseDir, iiiPlaces: places } = config;
  const planned = await plannedEntriesIn(config, "import");
  const [sources, opened]: [Source[], OpenBackends] = [[], new OpenBackends()];
  try {
    for (const place of places) {
      const source = await openSource(place, places, baseDir);
      if (sources.some(({ part, location }) => part === source.part && location === source.location)) source.close?.();
      else sources.push(source);
    }
    const overlooked = overlookedFolders(baseDir, sources);
    if (!(await Promise.all(sources.map(holdsData))).includes(true)) {
      const where =
        [...new Set(sources.map(({ location }) => location))].join(" or ") || "any place that the config names";
      throw new Failure([`There is no data of iii's in ${where}.`, ...overlooked].join("\n"), "notFound");
    }
    const { rows, findings, earlier } = await importInto((await opened.openAll(planned)).flat(), sources, options);
    const start = options.config ? `iii --config ${shellWord(options.config)}` : "iii";
    const notes = [...findings.notes, ...overlooked];
    await report(
      options,
      { imported: rows, imported_earlier: earlier, left_out: findings.leftOut.lines, notes },
      ...(rows.length > 0 ? new Table(COLUMNS).lines(rows) : []),
      ...earlier.map((part) => `Imported earlier, and left as it is: ${part}`),
      `The import is complete, and iii's own data is unchanged. Start this engine with: ${start}`,
    );
    if (!options.json) note(...findings.leftOut.lines.map((line) => `Left out: ${line}`), ...notes);
  } finally {
    for (const source of sources) source.close?.();
    await opened.closeAll();
  }
}
