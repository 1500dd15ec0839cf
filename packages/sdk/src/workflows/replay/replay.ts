import { codeOf, type JournalPage, messageOf, noRetryMessage, type RecordedError } from "@iii-ts/protocol";
import { countTurn } from "../../connection/lifeline.ts";
import type { Base } from "../../typed/base.ts";
import { recordError } from "../../typed/recorded-errors.ts";
import { readInput } from "../../typed/workflow-schemas.ts";
import { Execution } from "./execution.ts";
import { Journal } from "./journal.ts";
import type { WorkflowFunction } from "./run.ts";
import { type RunSite, runObject } from "./run-object.ts";
import { storable } from "./storable.ts";

export interface WorkflowCode extends RunSite {
  run: WorkflowFunction<unknown, unknown>;
}

/** Call it once `journal` has all the entries so far. */
export function execute(code: WorkflowCode, id: string, journal: Journal): Execution {
  return new Execution(journal, async (execution) => {
    let input: unknown;
    try {
      input = await readInput(code.workflow, journal.start.input);
    } catch (error) {
      // An input that was valid when earlier steps ran has met a new schema, which is the code's fault.
      const isNew = codeOf(error) === "VALIDATION_FAILED" && journal.steps.size === 0;
      throw isNew ? new Error(noRetryMessage(messageOf(error)), { cause: error }) : error;
    }
    countTurn();
    return storable(await code.run(input, runObject(code, id, execution)));
  });
}

/** Why the run has to pause, if it has. A run that is being undone goes on despite a bug, unless that hides an undo. */
export function faultOf({ outcome, journal, steps }: Execution): RecordedError | undefined {
  if (outcome?.type !== "bug") return undefined;
  const hidesUndo = (): boolean => [...journal.steps].some(([key, { result }]) => result?.undoable && !steps.has(key));
  return journal.stopsAt === Infinity || hidesUndo() ? recordError(outcome.error) : undefined;
}

/** Replays a run and starts no step. */
export async function check({ call }: Base, code: WorkflowCode, id: string): Promise<{ error?: RecordedError }> {
  const address = { workflow: code.workflow.id, id };
  let page: JournalPage & { uid: string; to: number } = await call("workflow::journal", { ...address, from: 0 });
  const journal = new Journal(page.uid);
  for (; ; page = await call("workflow::journal", { ...address, uid: page.uid, from: page.next, to: page.to })) {
    for (const entry of page.entries) journal.add(entry);
    if (page.next >= page.to) break;
  }
  const execution = execute(code, id, journal);
  await execution.advance();
  return { error: faultOf(execution) };
}
