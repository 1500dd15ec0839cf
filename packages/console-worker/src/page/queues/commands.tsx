import type { VNode } from "preact";
import { call } from "../client/api.ts";
import { addressOf, depthOf, type Inbox, titleOf } from "../client/inbox.ts";
import { hrefOf } from "../client/route.ts";
import { counted } from "../parts/format.ts";
import { Action } from "../shell/actions.tsx";

interface Props {
  inbox: Inbox;
}

export function PauseOrResume({ inbox }: Props): VNode {
  const { paused } = inbox;
  async function work(): Promise<string> {
    await call(paused ? "resume" : "pause", addressOf(inbox));
    return paused ? `Resumed ${titleOf(inbox)}.` : `Paused ${titleOf(inbox)}. It still collects jobs.`;
  }
  return <Action work={work}>{paused ? "Resume" : "Pause"}</Action>;
}

export function Purge({ inbox }: Props): VNode {
  const question = {
    title: `Purge ${titleOf(inbox)}?`,
    consequence: `Every waiting and delayed job, ${counted(depthOf(inbox), "job")} at present, is deleted without running. This cannot be undone.`,
    verb: "Purge",
  };
  const work = async (): Promise<string> => `Purged ${counted((await call("purge", addressOf(inbox))).purged, "job")}.`;
  return (
    <Action question={question} work={work}>
      Purge…
    </Action>
  );
}

export function RemoveBinding({ inbox }: Props): VNode | null {
  const { binding_id, function_id, served, missing_function, dead = 0 } = inbox;
  // A missing function is known only while a worker holds the trigger, and the engine refuses to remove those.
  if (!binding_id || served || missing_function) return null;
  const question = {
    title: `Remove the binding of ${function_id}?`,
    consequence: `It stops collecting, and its ${counted(depthOf(inbox), "job")} and ${counted(dead, "dead letter")} are deleted. This cannot be undone.`,
    verb: "Remove",
  };
  const work = async (): Promise<string> => {
    await call("remove_binding", { binding_id });
    if (location.hash.includes(binding_id)) location.replace(hrefOf("queues"));
    return "Removed the binding.";
  };
  return (
    <Action question={question} work={work}>
      Remove binding…
    </Action>
  );
}

interface DeadLetterProps extends Props {
  /** Newest first, as listed. Without them, all. */
  ids?: string[];
  label: string;
}

export function Redrive({ inbox, ids, label }: DeadLetterProps): VNode {
  const work = async (): Promise<string> =>
    `Redrove ${counted(await call("redrive", { ...addressOf(inbox), ids: ids?.toReversed() }), "dead letter")}.`;
  if (ids) return <Action work={work}>{label}</Action>;
  const question = {
    title: `Redrive all dead letters of ${titleOf(inbox)}?`,
    consequence: `Each of them, ${counted(inbox.dead ?? 0, "job")} at present, runs again with all its attempts restored.`,
    verb: "Redrive",
    destroysNothing: true,
  };
  return (
    <Action question={question} work={work}>
      {label}…
    </Action>
  );
}

export function Discard({ inbox, ids, label }: DeadLetterProps): VNode {
  const question = {
    title: `Discard ${ids ? counted(ids.length, "dead letter") : `all dead letters of ${titleOf(inbox)}`}?`,
    consequence: "A discarded job is deleted with its payload, and never runs. This cannot be undone.",
    verb: "Discard",
  };
  const work = async (): Promise<string> =>
    `Discarded ${counted(await call("discard", { ...addressOf(inbox), ids }), "dead letter")}.`;
  return (
    <Action question={question} work={work}>
      {label}…
    </Action>
  );
}

export function CancelJob({ inbox, id }: Props & { id: string }): VNode {
  const question = {
    title: "Cancel this job?",
    consequence: "It is deleted with its payload. If it is running, its result is ignored. This cannot be undone.",
    verb: "Cancel job",
  };
  async function work(): Promise<string> {
    const { cancelled } = await call("cancel", { queue: inbox.name, message_id: id });
    return cancelled ? "Cancelled the job." : "That job had already ended.";
  }
  return (
    <Action question={question} work={work}>
      Cancel job…
    </Action>
  );
}
