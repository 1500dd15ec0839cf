import type { Engine } from "@iii-ts/core";
import { isRefusal } from "@iii-ts/core/protocol";
import type { Chore } from "./records/chore.ts";
import { describeRun, type WaitAddress } from "./records/head.ts";
import type { Homes } from "./records/homes.ts";
import { timerIdOf } from "./records/run-draft.ts";
import { cancelRun } from "./runs/control.ts";
import { purge } from "./runs/endings.ts";
import { startRun } from "./runs/start.ts";
import { passTurn } from "./runs/turns.ts";
import type { Followers } from "./waits/followers.ts";
import { checkJob } from "./waits/purged-calls.ts";
import { settle, wake } from "./waits/waits.ts";

function isChildOf(parent: WaitAddress | undefined, wait: WaitAddress): boolean {
  return parent !== undefined && timerIdOf(parent) === timerIdOf(wait);
}

async function startChild(
  homes: Homes,
  { run: address, input, key, tag, parent }: Chore & { do: "start" },
): Promise<void> {
  const trace = (await (await homes.of(parent)).head(parent))?.trace;
  const { head } = await startRun(await homes.settle(address.workflow, tag), { address, input, key, parent, trace });
  if (isChildOf(head.parent, parent)) return;
  const message = `There already is a ${describeRun(address)}. Give the child another id, or none.`;
  await settle(homes, parent, { error: { name: "Error", code: "RUN_EXISTS", message } });
}

export async function doChore(engine: Engine, homes: Homes, followers: Followers, chore: Chore): Promise<unknown> {
  switch (chore.do) {
    case "wake":
      return wake(homes, chore.wait);
    case "settle":
      return settle(homes, chore.wait, chore.outcome);
    case "start":
      return startChild(homes, chore);
    case "cancel": {
      const home = await homes.find(chore.run.workflow);
      await home?.changeIfKept(chore.run, [], (run) => isChildOf(run.head.parent, chore.parent) && cancelRun(run));
      return;
    }
    case "cancel-job":
      // Where a queue cannot cancel, the job is still dropped when it comes up.
      return engine
        .call("iii::queue::cancel_job", { queue: chore.queue, message_id: chore.id })
        .catch((error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error)));
    case "check-job":
      return checkJob(engine, homes, chore);
    case "unfollow":
      return followers.unfollow(chore.follower);
    case "pass-turn":
      return passTurn(await homes.settle(chore.workflow, undefined), chore.workflow, chore.key, chore.ticket);
    case "purge":
      return purge(await homes.of(chore.run), chore.run, chore.uid, chore.outcome);
  }
}
