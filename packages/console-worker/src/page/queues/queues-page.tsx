import type { VNode } from "preact";
import { describe, type Inbox, KIND_LABELS } from "../client/inbox.ts";
import { hrefWith } from "../client/route.ts";
import { listsAllInboxes } from "../client/verdict.ts";
import { pageOf, Search, Tab } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import type { PageProps } from "../shell/page.ts";
import { count, includes } from "../text/format.ts";
import { worstFirst } from "./badges.ts";
import { InboxTable } from "./inbox-table.tsx";

type View = [show: string | undefined, label: string];

function viewsOf(inboxes: readonly Inbox[] = []): View[] {
  const labels = new Map([...KIND_LABELS].map(([kind, label]) => [kind, `${label}s`]));
  for (const { kind } of inboxes) labels.set(kind, labels.get(kind) ?? kind);
  return [[undefined, "All"], ["attention", "Needs attention"], ...labels];
}

function isIn(show: string | undefined, { kind, faults }: Inbox): boolean {
  return show === undefined || show === kind || (show === "attention" && faults.length > 0);
}

export function QueuesPage({ params, overview, throughput, now }: PageProps): VNode {
  const found = worstFirst(overview.data?.inboxes).filter(
    (inbox) => !params.search || includes(`${inbox.name} ${describe(inbox)}`, params.search),
  );
  const [rows, pager] = pageOf(
    found.filter((row) => isIn(params.show, row)),
    params,
    "page",
  );
  return (
    <>
      <header class="heading">
        <h1>Queues and triggers</h1>
        <Search label="Search by name" params={params} param="search" resets="page" />
      </header>
      <Loaded query={overview}>
        {({ verdict }) => (
          <section class="card">
            <nav class="tabs" aria-label="Kinds">
              {viewsOf(overview.data?.inboxes).map(([show, label]) => (
                <Tab key={label} href={hrefWith({ show, page: undefined })} isCurrent={show === params.show}>
                  {label} <span class="muted">{count(found.filter((row) => isIn(show, row)).length)}</span>
                </Tab>
              ))}
            </nav>
            {rows.length > 0 ? (
              <InboxTable rows={rows} throughput={throughput} now={now} />
            ) : params.show === "attention" && !params.search ? (
              <Empty title="No problem is known" />
            ) : (
              <Empty
                title={params.search ? "Nothing matches" : listsAllInboxes(verdict) ? "None yet" : "None can be seen"}
              >
                <p>
                  A queue appears with its first job. A topic, state trigger or schedule appears when a worker binds a
                  function to it.
                </p>
              </Empty>
            )}
            {pager}
          </section>
        )}
      </Loaded>
    </>
  );
}
