import type { VNode } from "preact";
import { useQuery } from "../client/query.ts";
import { hrefOf, hrefWith, type Params } from "../client/route.ts";
import { includes, nameOrBlank } from "../parts/format.ts";
import { pageOf, Search, useCursorPager } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import type { PageProps } from "../shell/page.ts";
import { idOf } from "./drafts.ts";
import { EntryPanel } from "./entry-panel.tsx";
import { OpenKey } from "./open-key.tsx";

function Scopes({ scopes, params }: { scopes: readonly string[]; params: Params }): VNode {
  const [shown, pager] = pageOf(
    scopes.filter((scope) => includes(scope, params.search)),
    params,
    "page",
  );
  return (
    <nav class="card scopes" aria-label="Scopes">
      <div class="toolbar">
        <Search label="Search scopes" params={params} param="search" resets="page" />
      </div>
      <ul class="links">
        {shown.map((scope) => (
          <li key={scope}>
            <a
              href={hrefOf("state", { scope, search: params.search, page: params.page })}
              aria-current={scope === params.scope}
            >
              {nameOrBlank(scope)}
            </a>
          </li>
        ))}
      </ul>
      {shown.length === 0 && <p class="footnote">No scope matches.</p>}
      {pager}
    </nav>
  );
}

function Keys({ scope, params }: { scope: string; params: Params }): VNode {
  const { prefix, cursor } = params;
  const query = useQuery("keys", { scope, prefix, cursor });
  const pager = useCursorPager(cursor, query.data?.cursor);
  return (
    <nav class="card keys" aria-label="Keys">
      <div class="toolbar">
        <Search label="Keys that start with…" params={params} param="prefix" resets="cursor" />
      </div>
      <Loaded
        query={query}
        instead="Paging and editing need versions. state::list and state::get still read this scope."
      >
        {({ entries }) =>
          entries.length === 0 ? (
            <Empty title={prefix ? "No key starts with that" : "No keys here"}>
              {prefix && <p>Prefixes match exactly, including case.</p>}
            </Empty>
          ) : (
            <ul class="links">
              {entries.map(({ key, value }) => (
                <li key={key}>
                  <a href={hrefWith({ scope, key })} aria-current={key === params.key}>
                    {nameOrBlank(key)}
                    <code>{value.text}</code>
                  </a>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {pager}
    </nav>
  );
}

export function StatePage({ params, now }: PageProps): VNode {
  const query = useQuery("scopes", {});
  const scope = params.scope ?? query.data?.groups[0];
  const { key } = params;
  return (
    <>
      <header class="heading">
        <h1>State</h1>
        <OpenKey scope={scope} />
      </header>
      <Loaded query={query}>
        {({ groups }) =>
          scope === undefined ? (
            <section class="card">
              <Empty title="Nothing is stored yet">
                <p>Add a key here, or from a worker:</p>
                <pre>{`await iii.trigger({
  function_id: "state::set",
  payload: { scope: "users", key: "ada", value: { plan: "pro" } },
});`}</pre>
              </Empty>
            </section>
          ) : (
            <div class="browser">
              <Scopes scopes={groups} params={{ ...params, scope }} />
              <Keys key={scope} scope={scope} params={params} />
              {key === undefined ? (
                <section class="card entry idle">
                  <Empty title="Choose a key to see or edit its value" />
                </section>
              ) : (
                <EntryPanel key={idOf({ scope, key })} target={{ scope, key }} now={now} />
              )}
            </div>
          )
        }
      </Loaded>
    </>
  );
}
