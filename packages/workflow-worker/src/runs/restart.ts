import { EngineError } from "@iii-ts/core";
import { hasRunEnded, type RunAddress, stepKeyOf } from "@iii-ts/core/protocol";
import { optional, parseRequest } from "@iii-ts/core/worker";
import { describeRun, type Head, runNotFound } from "../records/head.ts";
import type { Home } from "../records/home.ts";
import type { Homes } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import type { RunDraft } from "../records/run-draft.ts";
import { addressed, stepName } from "../requests.ts";
import { withdraw } from "../waits/waits.ts";
import { reopen } from "./endings.ts";
import { takeTurn, turnKeys } from "./turns.ts";

const restartRequest = addressed.extend({ from: optional(stepName) });
const WAITS_PER_COMMIT = 500;

/** Where the first step named `from` begins, or an earlier step that has been undone, since its effect is gone. */
async function cutFor(home: Home, address: RunAddress, head: Head, from: string): Promise<number> {
  let steps: { seq: number; name: string; key: string; isUndo: boolean }[] = [];
  for await (const entry of home.entries(head)) {
    if (entry.type === "restart") steps = steps.filter(({ seq }) => seq < entry.cut);
    else if (entry.type === "wait" || entry.type === "result") {
      const { seq, kind, name, occurrence } = entry;
      steps.push({ seq, name, isUndo: kind === "undo", key: stepKeyOf({ kind: "step", name, occurrence }) });
    }
  }
  const undone = new Set(steps.filter(({ isUndo }) => isUndo).map(({ key }) => key));
  const names = new Set(steps.map(({ name }) => name));
  const first = steps.find(({ name, key }) => name === from || undone.has(key));
  if (first && names.has(from)) return first.seq;
  throw new EngineError(
    "STEP_NOT_FOUND",
    `The ${describeRun(address)} has recorded no step ${JSON.stringify(from)}. Its steps: ${[...names].slice(0, 20).join(", ") || "none"}.`,
  );
}

function stillGoing(address: RunAddress): EngineError {
  return new EngineError("RUN_NOT_ENDED", `The ${describeRun(address)} is under way. Cancel it before you restart it.`);
}

/** The journal stays whole, and gets an entry that says which of its results still count. */
export async function restart(homes: Homes, payload: unknown): Promise<void> {
  const { from, ...address } = parseRequest(restartRequest, payload);
  const home = await homes.of(address);
  const found = await home.head(address);
  if (!found) throw runNotFound(address);
  if (found.status !== "paused" && !hasRunEnded(found.status)) throw stillGoing(address);
  const cut = from === undefined ? 0 : await cutFor(home, address, found, from);
  const apply = (stepKeys: string[], run: RunDraft): boolean => {
    const { head } = run;
    if (head.uid !== found.uid || head.outcome !== found.outcome) throw stillGoing(address);
    for (const stepKey of stepKeys) withdraw(run, stepKey);
    if (head.waits > 0) return false;
    if (run.hasEnded) takeTurn(run);
    head.cancel = head.crashes = head.unread = head.progress = undefined;
    reopen(run, { type: "restart", cut });
    return true;
  };
  for (let isDone = false; !isDone; ) {
    const stepKeys = (await home.openWaits(found, WAITS_PER_COMMIT)).map(stepKeyOf);
    const others = [...turnKeys(address.workflow, found.key), ...stepKeys.map((key) => keys.wait(found.uid, key))];
    isDone = await home.change(address, others, (run) => apply(stepKeys, run));
  }
}
