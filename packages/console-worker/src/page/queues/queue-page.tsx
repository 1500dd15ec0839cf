import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { depthOf, describe, type Inbox, idOf, titleOf } from "../client/inbox.ts";
import { hrefOf, hrefWith } from "../client/route.ts";
import { listsAllInboxes } from "../client/verdict.ts";
import { Tab } from "../parts/lists.tsx";
import { Badge, Empty, Loaded } from "../parts/notice.tsx";
import type { PageProps } from "../shell/page.ts";
import { span } from "../text/format.ts";
import { Advice } from "./advice.tsx";
import { badgeOf } from "./badges.ts";
import { Chart } from "./chart.tsx";
import { PauseOrResume, Purge, RemoveBinding } from "./commands.tsx";
import { Count } from "./inbox-table.tsx";
import { JobList, STATUSES, type Status } from "./job-list.tsx";

/** The page opens on the first of these that has jobs. */
const OPENING_ORDER = ["dead", "waiting", "delayed", "running"] as const;

function Details({ inbox, params, status: engine, throughput, now }: PageProps & { inbox: Inbox }): VNode {
  const { tone, label } = badgeOf(inbox);
  const opening = useRef<Status | undefined>(undefined);
  opening.current ??= OPENING_ORDER.find((each) => inbox[each]);
  const statuses = Object.keys(STATUSES) as Status[];
  const status = statuses.find((each) => each === params.status) ?? opening.current ?? "waiting";
  const backend = engine.data?.backends.find(({ kind, adapter }) => kind === "queue" && adapter === inbox.adapter);
  const hasControl = !backend?.lacks.includes("job control");
  const oldest = inbox.oldest_at && `oldest job ${span(now - inbox.oldest_at)}`;
  return (
    <>
      <header class="heading">
        <div>
          <h1>
            {titleOf(inbox)} <Badge tone={tone}>{label}</Badge>
          </h1>
          <p class="muted">{[describe(inbox), `${inbox.adapter} adapter`, oldest].filter(Boolean).join(" · ")}</p>
        </div>
        <div class="actions">
          {hasControl && <PauseOrResume inbox={inbox} />}
          {hasControl && depthOf(inbox) > 0 && <Purge inbox={inbox} />}
          <RemoveBinding inbox={inbox} />
        </div>
      </header>
      <div class="stack">
        {inbox.faults.map((fault, index) => (
          <Advice key={index} inbox={inbox} fault={fault} now={now} isBrief />
        ))}
      </div>
      <Chart throughput={throughput} inbox={inbox} />
      <section class="card">
        <nav class="tabs" aria-label="Jobs by status">
          {statuses.map((each) => (
            <Tab
              key={each}
              href={hrefWith({ status: each, cursor: undefined, job: undefined })}
              isCurrent={each === status}
            >
              {STATUSES[each].label} {each !== "done" && <Count of={inbox[each]} isBad={each === "dead"} />}
            </Tab>
          ))}
        </nav>
        <JobList key={status} inbox={inbox} status={status} params={params} now={now} hasControl={hasControl} />
      </section>
    </>
  );
}

export function QueuePage(props: PageProps): VNode {
  const { name, binding } = props.params;
  return (
    <Loaded query={props.overview}>
      {({ inboxes, verdict }) => {
        const inbox = inboxes.find((each) => each.name === name && each.binding_id === binding);
        if (inbox) return <Details key={idOf(inbox)} inbox={inbox} {...props} />;
        if (!listsAllInboxes(verdict)) return <Empty title={`“${name}” cannot be seen at present`} />;
        return (
          <Empty title={`There is no queue or binding “${name}”`}>
            <p>
              It was removed, or has had no job yet. <a href={hrefOf("queues")}>See what there is.</a>
            </p>
          </Empty>
        );
      }}
    </Loaded>
  );
}
