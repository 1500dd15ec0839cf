import type { RunAddress } from "@iii-ts/core/protocol";
import type { VNode } from "preact";
import { useQuery } from "../client/query.ts";
import { hrefWith, type Params, replaceParams } from "../client/route.ts";
import { Search, Step } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import { count } from "../text/format.ts";
import { TimelineItem } from "./timeline-item.tsx";

interface TimelineProps {
  address: RunAddress;
  params: Params;
  now: number;
  canRestart: boolean;
  /** Changes with the run. A long history is costly to read, so it is read again only then. */
  revision: string;
}

function Pager({ from, total, pageSize }: { from: number; total: number; pageSize: number }): VNode {
  const hasLater = from + pageSize < total;
  const to = (position?: number): string => hrefWith({ from: position?.toString(), step: undefined });
  return (
    <div class="pager">
      <span>
        {count(from + 1)}–{count(from + pageSize)} of {count(total)}
      </span>
      <div class="actions">
        <Step href={from > 0 && to(0)}>First</Step>
        <Step href={from > 0 && to(Math.max(from - pageSize, 0))}>Earlier</Step>
        <Step href={hasLater && to(from + pageSize)}>Later</Step>
        <Step href={hasLater && to()}>Latest</Step>
      </div>
    </div>
  );
}

/** Follows the latest entries, until the visitor opens one or pages back. */
export function Timeline({ params, revision, ...context }: TimelineProps): VNode {
  const from = /^\d{1,9}$/.test(params.from ?? "") ? Number(params.from) : undefined;
  const only_errors = params.show === "errors";
  const request = { ...context.address, from, search: params.search, only_errors };
  const query = useQuery("timeline", request, { isLive: false, revision, keepsUntilAnswered: true });
  const { data } = query;
  const isPaged = data !== undefined && data.total > data.pageSize;
  return (
    <section class="card">
      <header>
        <h2>Timeline</h2>
        <div class="actions">
          <label class="check">
            <input
              type="checkbox"
              checked={only_errors}
              onChange={() => replaceParams({ show: only_errors ? undefined : "errors", from: undefined })}
            />
            With errors
          </label>
          <Search label="Find a step" params={params} param="search" resets="from" />
        </div>
      </header>
      {isPaged && <Pager {...data} />}
      <Loaded query={query}>
        {({ rows, from: shownFrom }) => {
          if (rows.length === 0) return <Empty title="No step matches" />;
          const start = Math.min(...rows.map(({ started_at }) => started_at));
          const end = Math.max(...rows.map(({ ended_at = context.now }) => ended_at), start + 1);
          return (
            <ul class="jobs timeline">
              {rows.map((row) => {
                const isOpen = row.row === params.step;
                const toggle = (): void =>
                  replaceParams(
                    isOpen ? { step: undefined } : { step: row.row, from: isPaged ? String(shownFrom) : undefined },
                  );
                return (
                  <TimelineItem
                    key={row.row}
                    row={row}
                    period={[start, end]}
                    isOpen={isOpen}
                    onToggle={toggle}
                    {...context}
                  />
                );
              })}
            </ul>
          );
        }}
      </Loaded>
      {isPaged && <Pager {...data} />}
    </section>
  );
}
