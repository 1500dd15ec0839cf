import type { Fault } from "@iii-ts/jobs";
import type { VNode } from "preact";
import { describe, type Inbox, linkTo, titleOf } from "../client/inbox.ts";
import { hrefOf } from "../client/route.ts";
import { Notice } from "../parts/notice.tsx";
import { span } from "../text/format.ts";
import { toneOf } from "./badges.ts";
import { PauseOrResume, RemoveBinding } from "./commands.tsx";
import { ErrorGroups, Resolve } from "./dead-letters.tsx";

interface AdviceProps {
  inbox: Inbox;
  fault: Fault;
  now: number;
  /** On the inbox's own page, which names it and has its buttons and its errors already. */
  isBrief?: boolean;
}

function Remedy({ inbox, fault: { code } }: Pick<AdviceProps, "inbox" | "fault">): VNode | null {
  if (code === "dead_letters") return <Resolve verb="redrive" inbox={inbox} what="all" />;
  if (code === "paused") return <PauseOrResume inbox={inbox} />;
  return code === "no_worker" || code === "stopped" ? <RemoveBinding inbox={inbox} /> : null;
}

/** One of the engine's faults, in the engine's words. */
export function Advice({ inbox, fault, now, isBrief }: AdviceProps): VNode {
  const link =
    "workflow" in fault
      ? hrefOf("workflows", { workflow: fault.workflow, status: fault.run_status })
      : linkTo(inbox, { status: fault.status });
  const title = (
    <>
      <a href={link}>{titleOf(inbox)}</a> <span class="muted">{describe(inbox)} · </span>
      {fault.label}
    </>
  );
  const actions = (
    <>
      <Remedy inbox={inbox} fault={fault} />
      <a class="button" href={link} aria-label={`Inspect ${titleOf(inbox)}`}>
        Inspect
      </a>
    </>
  );
  return (
    <Notice tone={toneOf(fault)} title={isBrief ? fault.label : title} actions={!isBrief && actions}>
      <div>
        {fault.summary}
        {fault.oldest_at !== undefined && ` The oldest is ${span(now - fault.oldest_at)} old.`}
        {fault.code === "no_worker" &&
          inbox.idle_ms !== undefined &&
          ` It has had no worker for ${span(inbox.idle_ms)}.`}
      </div>
      {"error" in fault && fault.error && <p class="quote">{fault.error}</p>}
      {fault.code === "dead_letters" && !isBrief && <ErrorGroups inbox={inbox} isBrief />}
      <p>{fault.remedy}</p>
    </Notice>
  );
}
