import type { VNode } from "preact";
import { useQuery } from "../client/query.ts";
import { hrefOf, hrefWith } from "../client/route.ts";
import { Search, Tab, useCursorPager } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import type { PageProps } from "../shell/page.ts";
import { legible } from "../text/format.ts";
import { ResumeAll } from "./commands.tsx";
import { Problems } from "./problems.tsx";
import { RunTable } from "./run-table.tsx";
import { RUN_STATUSES, RunCount, STATUSES } from "./statuses.tsx";

export function WorkflowPage({ params, overview, now }: PageProps): VNode {
  const { workflow = "", search, cursor } = params;
  const status = RUN_STATUSES.find((each) => each === params.status);
  const counted = useQuery("workflows", { workflow }).data;
  const counts = counted?.[0]?.runs;
  const query = useQuery("runs", { workflow, status, id_prefix: search, cursor });
  const pager = useCursorPager(cursor, query.data?.cursor, query.data?.runs.length === 0);
  if (counted?.length === 0) {
    return (
      <Empty title={`There is no workflow ${legible(workflow)}`}>
        <p>
          No worker has ever had it. <a href={hrefOf("workflows")}>See what there is.</a>
        </p>
      </Empty>
    );
  }
  return (
    <>
      <header class="heading">
        <h1>{legible(workflow)}</h1>
        <div class="actions">
          {counts && counts.paused !== "0" && <ResumeAll workflow={workflow} />}
          <Search label="Find a run by id" params={params} param="search" resets="cursor" />
        </div>
      </header>
      <Problems overview={overview} now={now} workflow={workflow} />
      <section class="card">
        <nav class="tabs" aria-label="Runs by status">
          {[undefined, ...RUN_STATUSES].map((each) => (
            <Tab key={each} href={hrefWith({ status: each, cursor: undefined })} isCurrent={each === status}>
              {each ? STATUSES[each].label : "All"}{" "}
              {each && counts && !search && <RunCount text={counts[each]} status={each} />}
            </Tab>
          ))}
        </nav>
        <Loaded query={query}>
          {({ runs }) =>
            runs.length > 0 ? (
              <RunTable runs={runs} now={now} />
            ) : (
              <Empty title={`No ${status ?? ""} run${search ? `'s id starts with ${legible(search)}` : "s"}`}>
                <p>A run that has ended is kept for the retention.</p>
              </Empty>
            )
          }
        </Loaded>
        {pager}
      </section>
    </>
  );
}
