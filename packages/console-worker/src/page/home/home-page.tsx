import type { VNode } from "preact";
import { type Inbox, idOf } from "../client/inbox.ts";
import { useQuery } from "../client/query.ts";
import { hrefOf } from "../client/route.ts";
import { listsAllInboxes, listsAllWorkers } from "../client/verdict.ts";
import { Empty, Loaded, Notice } from "../parts/notice.tsx";
import { Advice } from "../queues/advice.tsx";
import { worstFirst } from "../queues/badges.ts";
import { Chart } from "../queues/chart.tsx";
import { Count, InboxTable } from "../queues/inbox-table.tsx";
import type { PageProps } from "../shell/page.ts";
import { count, counted } from "../text/format.ts";
import { FirstWorker } from "../workers/first-worker.tsx";
import { Backends } from "./backends.tsx";
import { Engines } from "./engines.tsx";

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

function Totals({
  rows,
  workers,
  seesAllRows,
}: {
  rows: readonly Inbox[];
  workers?: number;
  seesAllRows: boolean;
}): VNode {
  const total = (status: "waiting" | "delayed" | "running" | "dead"): number | undefined =>
    seesAllRows && rows.every((inbox) => inbox[status] !== undefined)
      ? rows.reduce((sum, inbox) => sum + (inbox.has_timers && status === "delayed" ? 0 : (inbox[status] ?? 0)), 0)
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

/** Whether an inbox is only the queue that every engine starts with, as it started. */
function isUntouched({ name, kind, state, attempts, delayed }: Inbox): boolean {
  return kind === "queue" && name === "default" && state === "idle" && !attempts.done && !delayed;
}

/** An engine that has been used shows its queues first, and the steps only on request. */
function NoWorker({ rows }: { rows: readonly Inbox[] }): VNode | null {
  const { data, error } = useQuery("scopes", {}, { isLive: false });
  if (!data && !error) return null;
  if (rows.every(isUntouched) && !data?.groups.length) {
    return (
      <section class="card">
        <Empty title="The engine is running, and waits for its first worker">
          <FirstWorker />
        </Empty>
      </section>
    );
  }
  return (
    <details class="card">
      <summary>No worker is connected. How to start one</summary>
      <FirstWorker />
    </details>
  );
}

export function HomePage({ overview, status, throughput, now }: PageProps): VNode {
  const rows = worstFirst(overview.data?.inboxes);
  const troubled = rows.filter(({ faults }) => faults.length > 0);
  const listed = status.data?.engines.reduce((sum, engine) => sum + engine.connected_workers, 0);
  const workers = listsAllWorkers(overview.data?.verdict) ? listed : undefined;
  const isCurrent = !overview.error && !status.error;
  return (
    <>
      <h1>{troubled.length > 0 ? "Needs attention" : "Overview"}</h1>
      <Loaded query={overview}>
        {({ verdict }) => (
          <>
            <Problems rows={troubled} now={now} />
            {workers === 0 && <NoWorker rows={rows} />}
            {verdict.state === "healthy" && isCurrent && <Notice tone="good" title={verdict.summary} />}
            <Totals rows={rows} workers={workers} seesAllRows={listsAllInboxes(verdict)} />
            <Chart throughput={throughput} />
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
      <Engines status={status} now={now} />
      <Backends status={status} />
    </>
  );
}
