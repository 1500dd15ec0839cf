import type { RunStatus } from "@iii-ts/core/protocol";
import type { VNode } from "preact";
import { useQuery } from "../client/query.ts";
import { hrefOf } from "../client/route.ts";
import { pageOf, Search } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import type { PageProps } from "../shell/page.ts";
import { legible } from "../text/format.ts";
import { Problems } from "./problems.tsx";
import { RunTable } from "./run-table.tsx";
import { RUN_STATUSES, RunCount, STATUSES } from "./statuses.tsx";

function cellClass(status: RunStatus): string {
  return status === "done" || status === "failed" || status === "cancelled" ? "number roomy" : "number";
}

function Found({ id, now }: { id: string; now: number }): VNode {
  return (
    <Loaded query={useQuery("find_runs", { id })}>
      {({ runs, hasMore }) => (
        <section class="card">
          {runs.length > 0 ? (
            <RunTable runs={runs} now={now} namesWorkflows />
          ) : (
            <Empty title={`No run's id starts with ${legible(id)}`}>
              <p>It was never started, or it ended longer ago than the retention. Capitals matter.</p>
            </Empty>
          )}
          {hasMore && <p class="footnote">There are more. Type more of the id.</p>}
        </section>
      )}
    </Loaded>
  );
}

function Workflows({ params }: Pick<PageProps, "params">): VNode {
  const query = useQuery("workflows", {});
  const [rows, pager] = pageOf(query.data ?? [], params, "page");
  return (
    <Loaded query={query}>
      {() => (
        <section class="card">
          {rows.length > 0 ? (
            <table>
              <thead>
                <tr>
                  <th>Workflow</th>
                  {RUN_STATUSES.map((status) => (
                    <th key={status} class={cellClass(status)}>
                      {STATUSES[status].label}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rows.map(({ workflow, runs }) => (
                  <tr key={workflow}>
                    <th scope="row">
                      <a href={hrefOf("workflows", { workflow })}>{legible(workflow)}</a>
                    </th>
                    {RUN_STATUSES.map((status) => (
                      <td key={status} class={cellClass(status)}>
                        <a href={hrefOf("workflows", { workflow, status })} aria-label={`${runs[status]} ${status}`}>
                          <RunCount text={runs[status]} status={status} />
                        </a>
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          ) : (
            <Empty title="No workflows yet">
              <p>
                One appears when a worker handles it, or a run is started. <code>iii init</code> writes a project that
                has one.
              </p>
            </Empty>
          )}
          {pager}
        </section>
      )}
    </Loaded>
  );
}

export function WorkflowsPage({ params, overview, now }: PageProps): VNode {
  return (
    <>
      <header class="heading">
        <h1>Workflows</h1>
        <Search label="Find a run by id" params={params} param="search" resets="page" />
      </header>
      {params.search ? (
        <Found id={params.search} now={now} />
      ) : (
        <>
          <Problems overview={overview} now={now} />
          <Workflows params={params} />
        </>
      )}
    </>
  );
}
