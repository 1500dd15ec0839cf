import type { VNode } from "preact";
import { call } from "../client/api.ts";
import { addressOf, depthOf, type Inbox, subjectOf } from "../client/inbox.ts";
import { longPatience } from "../client/post.ts";
import { hrefOf } from "../client/route.ts";
import { Action } from "../shell/actions.tsx";
import { ask } from "../shell/question.tsx";
import type { Report } from "../shell/report.tsx";
import { counted } from "../text/format.ts";

interface Props {
  inbox: Inbox;
}

export function PauseOrResume({ inbox }: Props): VNode {
  const { paused } = inbox;
  async function work(): Promise<string> {
    await call(paused ? "resume" : "pause", addressOf(inbox));
    return paused ? `Resumed ${subjectOf(inbox)}.` : `Paused ${subjectOf(inbox)}. It still collects jobs.`;
  }
  return <Action work={work}>{paused ? "Resume" : "Pause"}</Action>;
}

export function Purge({ inbox }: Props): VNode {
  async function work(): Promise<Report | string | undefined> {
    const place = location.hash;
    const { jobs, as_of } = await call("preview_purge", addressOf(inbox));
    if (jobs === 0) return { text: "No job is waiting or delayed any more.", tone: "warning" };
    const failing = inbox.running ? " So is a running job that fails before you confirm." : "";
    const isConfirmed = await ask(
      {
        title: `Purge ${counted(jobs, "job")} from ${subjectOf(inbox)}?`,
        consequence: `What is waiting or delayed now is deleted without running.${failing} Jobs that arrive later stay. This cannot be undone.`,
        verb: "Purge",
      },
      place,
    );
    if (!isConfirmed) return undefined;
    const { purged } = await call("purge", { ...addressOf(inbox), as_of }, longPatience());
    return `Purged ${counted(purged, "job")}.`;
  }
  return (
    <Action work={work} isDangerous>
      Purge…
    </Action>
  );
}

export function RemoveBinding({ inbox }: Props): VNode | null {
  const { binding_id, removable, dead } = inbox;
  if (!binding_id || !removable) return null;
  const work = async (): Promise<Report | string | undefined> => {
    const held =
      dead === undefined
        ? "jobs and dead letters"
        : `${counted(depthOf(inbox), "job")} and ${counted(dead, "dead letter")}`;
    const isConfirmed = await ask({
      title: `Remove ${subjectOf(inbox)}?`,
      consequence: `It stops collecting. Its ${held} are deleted, with any that arrive before you confirm. This cannot be undone.`,
      verb: "Remove",
    });
    if (!isConfirmed) return undefined;
    const { removed } = await call("remove_binding", { binding_id }, longPatience());
    if (location.hash.includes(binding_id)) location.replace(hrefOf("queues"));
    return removed ? "Removed the binding." : { text: "That binding was already gone.", tone: "warning" };
  };
  return (
    <Action work={work} isDangerous>
      Remove binding…
    </Action>
  );
}

export function CancelJob({ inbox, id }: Props & { id: string }): VNode {
  async function work(): Promise<Report | string | undefined> {
    const isConfirmed = await ask({
      title: `Cancel this job of ${subjectOf(inbox)}?`,
      consequence: "It is deleted with its payload. If it is running, its result is ignored. This cannot be undone.",
      verb: "Cancel job",
    });
    if (!isConfirmed) return undefined;
    const { cancelled } = await call("cancel", { queue: inbox.name, message_id: id });
    return cancelled ? "Cancelled the job." : { text: "That job had already ended.", tone: "warning" };
  }
  return (
    <Action work={work} isDangerous>
      Cancel job…
    </Action>
  );
}
