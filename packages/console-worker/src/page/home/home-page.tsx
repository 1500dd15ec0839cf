import type { VNode } from "preact";
import { depthOf, type Inbox, idOf } from "../client/inbox.ts";
import { hrefOf } from "../client/route.ts";
import { count, counted } from "../parts/format.ts";
import { Empty, Loaded, Notice } from "../parts/notice.tsx";
import { Advice } from "../queues/advice.tsx";
import { worstFirst } from "../queues/badges.ts";
import { Chart } from "../queues/chart.tsx";
import { Count, InboxTable } from "../queues/inbox-table.tsx";
import type { PageProps } from "../shell/page.ts";
import { FirstWorker } from "../workers/first-worker.tsx";
import { Backends } from "./backends.tsx";

const MOST_PROBLEMS = 6;
const MOST_ROWS = 8;

function Problems({ rows, now }: { rows: readonly Inbox[]; now: number }): VNode {
  const problems = rows.flatMap((inbox) => inbox.faults.map((fault, index) => ({ inbox, fault, index })));
  return (
    <div class="stack">
      {problems.slice(0, MOST_PROBLEMS).map(({ inbox, fault, index }) => (
        <Advice key={`${index}:${idOf(inbox)}`} inbox={inbox} fault={fault} now={now} />
      ))}
      {problems.length > MOST_PROBLEMS && (
        <a href={hrefOf("queues", { show: "attention" })}>{counted(problems.length - MOST_PROBLEMS, "more problem")}</a>
      )}
    </div>
  );
}

function Totals({ rows, workers }: { rows: readonly Inbox[]; workers: number | undefined }): VNode {
  const total = (status: "waiting" | "delayed" | "running" | "dead"): number | undefined =>
    rows.every((inbox) => inbox[status] !== undefined)
      ? rows.reduce((sum, inbox) => sum + (inbox[status] ?? 0), 0)
      : undefined;
  const figures = [
    ["Waiting", total("waiting")],
    ["Delayed", total("delayed")],
    ["Running", total("running")],
    ["Dead letters", total("dead")],
    ["Workers", workers],
  ] as const;
  return (
    <dl class="card totals">
      {figures.map(([label, amount]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <Count of={amount} isBad={label === "Dead letters"} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function HomePage({ overview, status, throughput, now }: PageProps): VNode {
  const rows = worstFirst(overview.data?.inboxes);
  const troubled = rows.filter(({ faults }) => faults.length > 0);
  const workers = status.data?.connected_workers;
  const isUnused =
    workers === 0 && rows.every(({ state, attempts, ...jobs }) => state === "idle" && !depthOf(jobs) && !attempts.done);
  const isCurrent = overview.data && !overview.error && !status.error && status.data?.ready;
  const isCounted = rows.every(({ state }) => state !== "unknown");
  return (
    <>
      <h1>{troubled.length > 0 ? "Needs attention" : "Overview"}</h1>
      <Loaded query={overview}>
        {() => (
          <>
            {isUnused ? (
              <section class="card">
                <Empty title="The engine is running, and waits for its first worker">
                  <FirstWorker status={status} />
                </Empty>
              </section>
            ) : (
              <>
                <Problems rows={troubled} now={now} />
                {troubled.length === 0 && isCurrent && isCounted && (
                  <Notice tone="good" title="Nothing is stuck">
                    <p>There are no dead letters, and nothing is paused, failing, far behind or without a worker.</p>
                  </Notice>
                )}
                <Totals rows={rows} workers={workers} />
                <Chart throughput={throughput} />
              </>
            )}
            <section class="card">
              <header>
                <h2>Queues and triggers</h2>
                <a href={hrefOf("queues")}>See all {count(rows.length)}</a>
              </header>
              <InboxTable rows={rows.slice(0, MOST_ROWS)} throughput={throughput} now={now} />
            </section>
          </>
        )}
      </Loaded>
      <Backends status={status} />
    </>
  );
}
