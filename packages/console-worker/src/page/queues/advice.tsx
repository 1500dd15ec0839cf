import type { Fault } from "@iii-ts/jobs";
import type { ComponentChildren, VNode } from "preact";
import { addressOf, depthOf, describe, type Inbox, linkTo, titleOf } from "../client/inbox.ts";
import { useQuery } from "../client/query.ts";
import { counted, span } from "../parts/format.ts";
import { Notice } from "../parts/notice.tsx";
import { isWorkerAway, toneOf } from "./badges.ts";
import { PauseOrResume, Redrive, RemoveBinding } from "./commands.tsx";

interface Explanation {
  what: ComponentChildren;
  why?: ComponentChildren;
  fix: ComponentChildren;
  actions?: ComponentChildren;
  /** The list that shows the jobs concerned. */
  status: "waiting" | "delayed" | "dead";
}

/** The overview leaves it out, because a broker has to read its dead letters to list them. */
function LatestError({ inbox }: { inbox: Inbox }): VNode | null {
  const request = { ...addressOf(inbox), status: "dead", limit: 1 } as const;
  const error = useQuery("jobs", request, { isLive: false, revision: inbox.dead }).data?.jobs[0]?.error;
  return error ? <p class="quote">{error}</p> : null;
}

function backlogOf(jobs: Pick<Inbox, "waiting" | "delayed" | "oldest_at">, now: number): string {
  return counted(depthOf(jobs), "job") + (jobs.oldest_at ? `, the oldest ${span(now - jobs.oldest_at)} old,` : "");
}

function explain(fault: Fault, inbox: Inbox, now: number): Explanation {
  const { dead = 0, running, idle_ms, kind } = inbox;
  switch (fault.code) {
    case "no_worker":
    case "stopped": {
      const needed = <code>{fault.function_id}</code>;
      const away = idle_ms === undefined ? "" : ` for ${span(idle_ms)}`;
      const orRemove = "or remove the binding if it is gone for good.";
      const fixes = {
        no_function: [
          "No worker on this engine has ",
          needed,
          ". Start one, or check the id's spelling. Waiting uses no attempts.",
        ],
        not_held: ["The worker that bound ", needed, ` has been away${away}. Start it, ${orRemove}`],
        replaced: ["A worker has ", needed, `, but not this trigger. Register the trigger again, ${orRemove}`],
      };
      const jobs = `${fault.is_sampled ? "at least " : ""}${backlogOf(fault, now)}`;
      return {
        what: isWorkerAway(fault) ? `no worker${away}` : `${jobs} with no worker`,
        fix: fixes[fault.reason],
        actions: <RemoveBinding inbox={inbox} />,
        status: fault.delayed && !fault.waiting ? "delayed" : "waiting",
      };
    }
    case "dead_letters":
      return {
        what: counted(dead, "dead letter"),
        why: <LatestError inbox={inbox} />,
        fix: `Fix the cause, then redrive to run ${dead === 1 ? "it" : "them"} again.${
          fault.may_block ? " With on_dead: block, a dead letter also holds up its group." : ""
        }`,
        actions: <Redrive inbox={inbox} label="Redrive all" />,
        status: "dead",
      };
    case "retrying":
      if (fault.error === undefined) {
        return { what: "attempts have failed lately", fix: "The engine's log has the errors.", status: "dead" };
      }
      return {
        what: "jobs have failed, and wait to be retried",
        why: <p class="quote">{fault.error}</p>,
        fix: "Pause it while you fix the cause, so that jobs keep their remaining attempts.",
        actions: !inbox.paused && <PauseOrResume inbox={inbox} />,
        status: "delayed",
      };
    case "paused":
      return {
        what: `paused, holding ${counted(depthOf(inbox), "job")}`,
        fix: "It collects jobs and runs none until you resume it.",
        actions: <PauseOrResume inbox={inbox} />,
        status: "waiting",
      };
    case "backlog":
      return {
        what: `${backlogOf(inbox, now)} waiting, and none has finished on this engine lately`,
        fix: "This backend cannot tell why. Check that a worker has their function, and that its handler does not hang.",
        status: "waiting",
      };
    case "behind":
      return {
        what: `${backlogOf(inbox, now)} still to run`,
        fix:
          running === 0
            ? "Nothing is running. Look for a rate limit, or a FIFO group whose first job is delayed or dead."
            : `Add workers or raise ${kind === "queue" ? "its concurrency" : "concurrency in its queue_config"}, and look for a handler that hangs.`,
        status: "waiting",
      };
  }
}

interface AdviceProps {
  inbox: Inbox;
  fault: Fault;
  now: number;
  /** On the inbox's own page, which names it and has its buttons already. */
  isBrief?: boolean;
}

/** What is stuck, why, and what to do about it. */
export function Advice({ inbox, fault, now, isBrief }: AdviceProps): VNode {
  const { what, why, fix, actions, status } = explain(fault, inbox, now);
  const link = linkTo(inbox, { status });
  const subject = (
    <>
      <a href={link}>{titleOf(inbox)}</a> <span class="muted">{describe(inbox)} · </span>
    </>
  );
  const inspect = (
    <a class="button" href={link} aria-label={`Inspect ${titleOf(inbox)}`}>
      Inspect
    </a>
  );
  return (
    <Notice
      tone={toneOf(fault)}
      title={
        <>
          {!isBrief && subject}
          <span class={isBrief ? "sentence" : undefined}>{what}</span>
        </>
      }
      actions={
        !isBrief && (
          <>
            {actions}
            {inspect}
          </>
        )
      }
    >
      {why}
      <p>{fix}</p>
    </Notice>
  );
}
