import type { WorkerRow } from "@iii-ts/core/worker";
import type { VNode } from "preact";
import { useQuery } from "../client/query.ts";
import { hrefWith, type Params } from "../client/route.ts";
import { listsAllWorkers } from "../client/verdict.ts";
import { pageOf, Search } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import { When } from "../parts/value.tsx";
import { Count } from "../queues/inbox-table.tsx";
import type { PageProps } from "../shell/page.ts";
import { legible, nameOfEngine } from "../text/format.ts";
import { FirstWorker } from "./first-worker.tsx";
import { Functions } from "./functions.tsx";
import { useChosenWorker } from "./selection.ts";
import { Triggers } from "./triggers.tsx";

function linkTo(worker: WorkerRow | undefined): string {
  return hrefWith({
    worker: worker?.id,
    worker_name: worker?.name ?? undefined,
    page: undefined,
    triggers_page: undefined,
  });
}

function Connected({
  workers,
  chosen,
  params,
  status,
  now,
}: PageProps & { workers: readonly WorkerRow[]; chosen?: WorkerRow }): VNode {
  const [rows, pager] = pageOf(workers, params, "workers_page");
  const engines = new Map(status.data?.engines.map((engine) => [engine.id, nameOfEngine(engine)]));
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Worker</th>
            {engines.size > 1 && <th class="roomy">Engine</th>}
            <th class="roomy">Address</th>
            <th class="number roomy">Connected</th>
            <th class="number">Functions</th>
            <th class="number">Triggers</th>
            <th class="number">Running</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((worker) => (
            <tr key={worker.id} aria-current={worker === chosen}>
              <th scope="row">
                <a href={linkTo(worker)}>{legible(worker.name ?? worker.id)}</a>
                <small>{worker.description}</small>
                <small>{[worker.runtime, worker.version, worker.os].filter(Boolean).join(" · ")}</small>
              </th>
              {engines.size > 1 && <td class="roomy wrap">{engines.get(worker.engine_id ?? "")}</td>}
              <td class="roomy">{worker.ip_address}</td>
              <td class="number roomy">
                <When at={worker.connected_at_ms} now={now} />
              </td>
              {[worker.function_count, worker.trigger_count, worker.active_invocations].map((amount, column) => (
                <td key={column} class="number">
                  <Count of={amount} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </>
  );
}

function FunctionsHeader({ title, params }: { title: string; params: Params }): VNode {
  return (
    <header>
      <h2>{title}</h2>
      <div class="actions">
        {params.worker && <a href={linkTo(undefined)}>Show all</a>}
        <Search label="Search functions" params={params} param="search" resets="page" />
      </div>
    </header>
  );
}

function Chosen({ worker, params }: { worker: WorkerRow; params: Params }): VNode {
  const name = legible(worker.name ?? worker.id);
  return (
    <Loaded query={useQuery("worker", { id: worker.id })}>
      {({ functions, triggers }) => (
        <>
          <section class="card">
            <FunctionsHeader title={`Functions of ${name}`} params={params} />
            <Functions functions={functions} builtIn={new Set()} params={params} />
          </section>
          <section class="card">
            <header>
              <h2>Triggers of {name}</h2>
            </header>
            <Triggers triggers={triggers} params={params} />
          </section>
        </>
      )}
    </Loaded>
  );
}

export function WorkersPage(props: PageProps): VNode {
  const { params, overview } = props;
  const query = useQuery("workers", {});
  const functions = useQuery("functions", {});
  const all = query.data?.workers ?? [];
  const workers = all.filter(({ status }) => status === "connected");
  const builtIn = new Set(all.filter(({ status }) => status === "available").map(({ name }) => name));
  const chosen = useChosenWorker(params, workers, functions.data ?? []);
  return (
    <>
      <h1>Workers</h1>
      <Loaded query={query}>
        {() => (
          <>
            <section class="card">
              {workers.length > 0 ? (
                <Connected workers={workers} chosen={chosen} {...props} />
              ) : (
                <Empty
                  title={listsAllWorkers(overview.data?.verdict) ? "No worker is connected" : "No worker is known"}
                >
                  <FirstWorker />
                </Empty>
              )}
            </section>
            {chosen ? (
              <Chosen worker={chosen} params={params} />
            ) : params.worker ? (
              <section class="card">
                <Empty title={`${legible(params.worker_name ?? params.worker)} is not connected`}>
                  <p>
                    It appears here when it is back. <a href={linkTo(undefined)}>Show all functions.</a>
                  </p>
                </Empty>
              </section>
            ) : (
              <section class="card">
                <FunctionsHeader title="All functions" params={params} />
                <Loaded query={functions}>
                  {(rows) => <Functions functions={rows} builtIn={builtIn} params={params} />}
                </Loaded>
              </section>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
