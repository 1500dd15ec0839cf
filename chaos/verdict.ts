import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { check } from "./checker/check.ts";
import { describeRun, describeViolations } from "./checker/report.ts";
import { readHistory } from "./history/read.ts";

export function filesIn(folder: string): { history: string; store: string } {
  return { history: join(folder, "history.jsonl"), store: join(folder, "store.json") };
}

/** Checks what a run left in its folder. */
export async function judge(folder: string): Promise<{ hasPassed: boolean; report: string }> {
  const files = filesIn(folder);
  const history = await readHistory(files.history);
  const violations = check(history, JSON.parse(await readFile(files.store, "utf8")));
  const setup = history.find((entry) => entry.type === "setup");
  const hasPassed = violations.length === 0;
  const lines = [`${hasPassed ? "Passed" : "FAILED"}: ${setup?.backend}, seed ${setup?.seed}`, describeRun(history)];
  if (!hasPassed) lines.push(describeViolations(history, violations), `The history and the logs are in ${folder}`);
  return { hasPassed, report: lines.join("\n") };
}
