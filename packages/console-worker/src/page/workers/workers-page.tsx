import type { WorkerRow } from "@iii-ts/core/worker";
import type { VNode } from "preact";
import { useQuery } from "../client/query.ts";
import { hrefWith, type Params } from "../client/route.ts";
import { includes } from "../parts/format.ts";
import { pageOf, Search } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import { When } from "../parts/value.tsx";
import { Count } from "../queues/inbox-table.tsx";
import type { PageProps } from "../shell/page.ts";
import { FirstWorker } from "./first-worker.tsx";

function Functions({ params, workers }: { params: Params; workers: readonly WorkerRow[] }): VNode {
  const chosen = workers.find(({ id }) => id === params.worker);
  const query = useQuery("functions", { id: chosen?.id });
  const builtIn = new Set(workers.filter(({ status }) => status === "available").map(({ name }) => name));
  const found = (query.data ?? [])
    .filter(({ function_id }) => includes(function_id, params.search))
    .sort((a, b) => Number(builtIn.has(a.worker_name)) - Number(builtIn.has(b.worker_name)));
  const [rows, pager] = pageOf(found, params, "page");
  return (
    <section class="card">
      <header>
        <h2>{chosen ? `Functions of ${chosen.name ?? chosen.id}` : "All functions"}</h2>
        <div class="actions">
          {chosen && <a href={hrefWith({ worker: undefined, page: undefined })}>Show all</a>}
          <Search label="Search functions" params={params} param="search" resets="page" />
        </div>
      </header>
      <Loaded query={query}>
        {() =>
          rows.length === 0 ? (
            <Empty title={params.search ? "No function matches" : "It has registered no function"} />
          ) : (
            <table>
              <thead>
                <tr>
                  <th>Function</th>
                  {!chosen && <th>Worker</th>}
                </tr>
              </thead>
              <tbody>
                {rows.map(({ function_id, worker_name, description }) => (
                  <tr key={function_id}>
                    <th scope="row">
                      <code>{function_id}</code>
                      <small>{description}</small>
                    </th>
                    {!chosen &&
                      (builtIn.has(worker_name) ? (
                        <td class="muted">built in</td>
                      ) : (
                        <td class="wrap">{worker_name}</td>
                      ))}
                  </tr>
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
      {pager}
    </section>
  );
}

function Connected({ workers, params, status, now }: PageProps & { workers: readonly WorkerRow[] }): VNode {
  const [rows, pager] = pageOf(
    workers.filter((worker) => worker.status === "connected"),
    params,
    "workers_page",
  );
  if (rows.length === 0) {
    return (
      <Empty title="No worker is connected">
        <FirstWorker status={status} />
      </Empty>
    );
  }
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Worker</th>
            <th class="roomy">Address</th>
            <th class="number roomy">Connected</th>
            <th class="number">Functions</th>
            <th class="number">Running</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((worker) => (
            <tr key={worker.id} aria-current={worker.id === params.worker}>
              <th scope="row">
                <a href={hrefWith({ worker: worker.id, page: undefined })}>{worker.name ?? worker.id}</a>
                <small>{[worker.runtime, worker.version, worker.os].filter(Boolean).join(" · ")}</small>
              </th>
              <td class="roomy">{worker.ip_address}</td>
              <td class="number roomy">
                <When at={worker.connected_at_ms} now={now} />
              </td>
              <td class="number">
                <Count of={worker.function_count} />
              </td>
              <td class="number">
                <Count of={worker.active_invocations} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </>
  );
}

export function WorkersPage(props: PageProps): VNode {
  return (
    <>
      <h1>Workers on this engine</h1>
      <Loaded query={useQuery("workers", {})}>
        {({ workers }) => (
          <>
            <section class="card">
              <Connected workers={workers} {...props} />
            </section>
            <Functions params={props.params} workers={workers} />
          </>
        )}
      </Loaded>
    </>
  );
}
