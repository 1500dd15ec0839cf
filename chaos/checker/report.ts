import type { Placed } from "../history/entries.ts";
import { acknowledgementOf, isRefused, operationsOf } from "./operations.ts";
import type { Violation } from "./violation.ts";

const EXAMPLES_PER_RULE = 3;
const MOST_EVIDENCE_LINES = 30;

function tally(names: string[]): string {
  const counts = new Map<string, number>();
  for (const name of names.toSorted()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return `${names.length} (${[...counts].map(([name, count]) => `${name} ${count}`).join(", ")})`;
}

/** What a run did, and the marks that its faults left on work in flight. */
export function describeRun(history: readonly Placed[]): string {
  const operations = [...operationsOf(history).values()];
  const failed = operations.filter((operation) => !acknowledgementOf(operation));
  const refused = failed.filter(isRefused).length;
  const ran = failed.filter(({ runs }) => runs.length > 0).length;
  const starts = history.flatMap((run) => (run.type === "started" ? `${run.handler} ${run.id} ${run.attempt}` : []));
  return [
    `Faults: ${tally(history.flatMap((entry) => (entry.type === "fault" ? entry.name : [])))}`,
    `Acknowledged: ${tally(operations.filter(acknowledgementOf).map(({ kind }) => kind))}`,
    `Not applied: ${refused}. Outcome unknown: ${failed.length - refused}, of which seen to run: ${ran}.`,
    `Handler runs: ${starts.length}, of which repeats: ${starts.length - new Set(starts).size}.`,
  ].join("\n");
}

/** The first few violations of each rule, each with the lines of the history that show it. */
export function describeViolations(history: readonly Placed[], violations: readonly Violation[]): string {
  const examples = [...new Set(violations.map(({ rule }) => rule))].flatMap((rule) =>
    violations.filter((each) => each.rule === rule).slice(0, EXAMPLES_PER_RULE),
  );
  return [
    `Violations: ${tally(violations.map(({ rule }) => rule))}`,
    ...examples.flatMap(({ rule, message, ids }) => [
      `${rule}: ${message}`,
      ...history
        .filter((entry) => "id" in entry && ids.includes(entry.id))
        .slice(0, MOST_EVIDENCE_LINES)
        .map(({ line, ...entry }) => `  line ${line}: ${JSON.stringify(entry)}`),
    ]),
  ].join("\n");
}
