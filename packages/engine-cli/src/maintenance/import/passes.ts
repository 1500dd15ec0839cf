import { functionIdOf } from "@iii-ts/jobs";
import { describeHolding, type OpenEntry } from "@iii-ts/maintenance";
import { entriesFor } from "../../iii-data/import-records.ts";
import type { Part } from "../../iii-data/places.ts";
import type { Source } from "../../iii-data/sources.ts";
import { Findings } from "./findings.ts";
import { JobCopy, jobsIn } from "./jobs.ts";
import { copyKeys, keysIn } from "./keys.ts";
import type { Choices } from "./names.ts";
import { inPages } from "./reading.ts";

export interface Row {
  data: string;
  keys: number;
  pending: number;
  dead: number;
  target: string;
}

export interface Pass {
  sources: readonly Source[];
  entries: readonly OpenEntry[];
  choices: Choices;
  update(text: string): void;
}

/** Reads the sources once. To survey makes every finding and writes nothing. To copy also writes, and verifies. */
export async function pass(
  purpose: "survey" | "copy",
  { sources, entries, choices, update }: Pass,
): Promise<{ rows: Row[]; findings: Findings; targets: Map<Part, Set<OpenEntry>> }> {
  const [findings, rows, jobCopy] = [new Findings(), new Map<string, Row>(), new JobCopy()];
  let total = 0;
  const targets = new Map<Part, Set<OpenEntry>>();
  const count = (part: Part, data: string, entry: OpenEntry, column: "keys" | "pending" | "dead"): void => {
    const target = entry.label;
    targets.set(part, (targets.get(part) ?? new Set<OpenEntry>()).add(entry));
    const row = rows.get(data + target) ?? { data, keys: 0, pending: 0, dead: 0, target };
    rows.set(data + target, row);
    row[column]++;
    if (++total % 1000 === 0)
      update(`${purpose === "copy" ? "Copying" : "Checking"}: ${total.toLocaleString("en-US")} keys and jobs so far`);
  };
  for (const source of sources) {
    const reading = { entries: entriesFor(source.part, entries), choices, findings };
    if (source.part === "jobs") {
      for await (const page of jobsIn(source, reading)) {
        const { inbox, target, jobs } = page;
        const data = describeHolding(inbox) + ("topic" in inbox ? ` for ${JSON.stringify(functionIdOf(inbox))}` : "");
        for (const { status } of jobs) count("jobs", data, target, status === "dead" ? "dead" : "pending");
        if (purpose === "copy") await jobCopy.write(page);
      }
    } else {
      for await (const page of inPages(keysIn(source, reading), ({ value }) => value.length)) {
        for (const { target } of page) count(source.part, source.part, target, "keys");
        if (purpose === "copy") await copyKeys(page, reading);
      }
    }
  }
  await jobCopy.verify();
  return { rows: [...rows.values()], findings, targets };
}
