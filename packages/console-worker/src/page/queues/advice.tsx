import type { ComponentChildren, VNode } from "preact";
import { useQuery } from "../client/query.ts";
import { counted, span } from "../parts/format.ts";
import { Notice } from "../parts/notice.tsx";
import { PauseOrResume, Redrive, RemoveBinding } from "./commands.tsx";
import { FAULTS, type Fault } from "./diagnosis.ts";
import { addressOf, depthOf, describe, type Inbox, linkTo, titleOf } from "./inbox.ts";

interface Explanation {
  what: ComponentChildren;
  why?: ComponentChildren;
  fix: ComponentChildren;
  actions?: ComponentChildren;
  /** The list that shows the jobs concerned. */
  status: "waiting" | "delayed" | "dead";
}

function AnError({ inbox, status }: { inbox: Inbox; status: "dead" | "delayed" }): VNode | null {
  const request = { ...addressOf(inbox), status, limit: status === "dead" ? 1 : 10 };
  const { data } = useQuery("jobs", request, { isLive: false, revision: inbox[status] });
  const error = data?.jobs.find((job) => job.error)?.error;
  return error ? <p class="quote">{error}</p> : null;
}

function explain(fault: Fault, inbox: Inbox, now: number): Explanation {
  const { dead = 0, delayed = 0, waiting = 0, running, oldest_at, idle_ms, kind } = inbox;
  const needed = <code>{inbox.missing_function ?? inbox.function_id}</code>;
  const backlog = counted(depthOf(inbox), "job") + (oldest_at ? `, the oldest ${span(now - oldest_at)} old,` : "");
  const away = idle_ms === undefined ? "" : ` for ${span(idle_ms)}`;
  switch (fault) {
    case "unserved":
      return {
        what: `${backlog} with no worker`,
        fix:
          inbox.missing_function === undefined ? (
            <>
              The worker that bound {needed} has been away{away}. Start it to run them, or remove the binding if it is
              gone for good.
            </>
          ) : (
            <>No worker on this engine has {needed}. Start one, or check the id's spelling. Waiting uses no attempts.</>
          ),
        actions: <RemoveBinding inbox={inbox} />,
        status: waiting > 0 ? "waiting" : "delayed",
      };
    case "dead":
      return {
        what: counted(dead, "dead letter"),
        why: <AnError inbox={inbox} status="dead" />,
        fix: `Fix the cause, then redrive to run ${dead === 1 ? "it" : "them"} again.${
          inbox.served && waiting > 0 && running === 0 && !inbox.paused
            ? " With on_dead: block, a dead letter also holds up its group."
            : ""
        }`,
        actions: <Redrive inbox={inbox} label="Redrive all" />,
        status: "dead",
      };
    case "failing":
      return {
        what: `most attempts fail${delayed ? `, and ${counted(delayed, "job")} will run later` : ""}`,
        why: <AnError inbox={inbox} status="delayed" />,
        fix: delayed
          ? "Pause it while you fix the cause, so that jobs keep their remaining attempts."
          : "The worker's log has the errors. Jobs that run out of attempts become dead letters.",
        actions: delayed > 0 && !inbox.paused && <PauseOrResume inbox={inbox} />,
        status: "delayed",
      };
    case "paused":
      return {
        what: `paused, holding ${counted(depthOf(inbox), "job")}`,
        fix: "It collects jobs and runs none until you resume it.",
        actions: <PauseOrResume inbox={inbox} />,
        status: "waiting",
      };
    case "stalled":
      return {
        what: `${backlog} waiting, and none has finished on this engine lately`,
        fix: "This backend cannot tell why. Check that a worker has their function, and that its handler does not hang.",
        status: "waiting",
      };
    case "behind":
      return {
        what: `${backlog} still to run`,
        fix:
          running === 0
            ? "Nothing is running. Look for a rate limit, or a FIFO group whose first job is delayed or dead."
            : `Add workers or raise ${kind === "queue" ? "its concurrency" : "concurrency in its queue_config"}, and look for a handler that hangs.`,
        status: "waiting",
      };
    case "abandoned":
      return {
        what: `no worker${away}`,
        fix: <>Nothing is waiting yet, but it keeps collecting for {needed}. Start a worker that has it.</>,
        actions: <RemoveBinding inbox={inbox} />,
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
      tone={FAULTS[fault].tone}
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
