import type { VNode } from "preact";
import type { Failure } from "../client/post.ts";
import { useQuery } from "../client/query.ts";
import { hrefOf, hrefWith, type Params } from "../client/route.ts";
import { pageOf, Search, useCursorPager } from "../parts/lists.tsx";
import { Badge, Empty, Loaded, Trouble } from "../parts/notice.tsx";
import type { PageProps } from "../shell/page.ts";
import { includes, legible } from "../text/format.ts";
import { drafts, idOf } from "./drafts.ts";
import { EntryPanel } from "./entry-panel.tsx";
import { NewKey } from "./new-key.tsx";

function draftKeysIn(scope: string): string[] {
  return [...drafts.value.values()].flatMap(({ target }) => (target.scope === scope ? target.key : []));
}

function Scopes({ scopes, error, params }: { scopes: readonly string[]; error?: Failure; params: Params }): VNode {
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
              {legible(scope)} {draftKeysIn(scope).length > 0 && <Badge tone="warning">Unsaved</Badge>}
            </a>
          </li>
        ))}
      </ul>
      <Trouble error={error} />
      {shown.length === 0 && params.search && <p class="footnote">No scope matches.</p>}
      {pager}
    </nav>
  );
}

function Keys({ scope, params }: { scope: string; params: Params }): VNode {
  const { prefix, cursor } = params;
  const query = useQuery("keys", { scope, prefix, cursor });
  const pager = useCursorPager(cursor, query.data?.cursor, query.data?.entries.length === 0);
  const entries = query.data?.entries ?? [];
  const drafted = draftKeysIn(scope);
  // A draft is always in reach: that of a new key, of a key on another page, and during an outage.
  const unlisted = drafted.filter((key) => !entries.some((entry) => entry.key === key));
  const rows = [...unlisted.map((key) => ({ key, value: undefined })), ...entries];
  return (
    <nav class="card keys" aria-label="Keys">
      <div class="toolbar">
        <Search label="Keys that start with…" params={params} param="prefix" resets="cursor" />
      </div>
      <ul class="links">
        {rows.map(({ key, value }) => (
          <li key={key}>
            <a href={hrefWith({ scope, key })} aria-current={key === params.key}>
              {legible(key)} {drafted.includes(key) && <Badge tone="warning">Unsaved</Badge>}
              <code>{value?.text}</code>
            </a>
          </li>
        ))}
      </ul>
      <Loaded query={query} instead="Paging and editing need versions. The iii state command still reads this scope.">
        {() =>
          entries.length === 0 && (
            <Empty title={prefix ? "No key starts with that" : "No keys here"}>
              {prefix && <p>Prefixes match exactly, including case.</p>}
            </Empty>
          )
        }
      </Loaded>
      {pager}
    </nav>
  );
}

function NothingStored(): VNode {
  return (
    <section class="card">
      <Empty title="Nothing is stored yet">
        <p>Add a key here, or from a worker:</p>
        <pre>{`await iii.trigger({
  function_id: "state::set",
  payload: { scope: "users", key: "ada", value: { plan: "pro" } },
});`}</pre>
      </Empty>
    </section>
  );
}

export function StatePage({ params, now, healthyAt }: PageProps): VNode {
  const query = useQuery("scopes", {});
  const drafted = [...drafts.value.values()].map(({ target }) => target.scope);
  const scopes = [...new Set([...(query.data?.groups ?? []), ...drafted])];
  const { scope = scopes[0], key } = params;
  return (
    <>
      <header class="heading">
        <h1>State</h1>
        <NewKey scope={scope} />
      </header>
      {scope === undefined || query.error?.code === "function_not_found" ? (
        <Loaded query={query}>{() => <NothingStored />}</Loaded>
      ) : (
        <div class="browser">
          <Scopes scopes={scopes} error={query.error} params={{ ...params, scope }} />
          <Keys key={scope} scope={scope} params={params} />
          {key === undefined ? (
            <section class="card entry idle">
              <Empty title="Choose a key to see or edit its value" />
            </section>
          ) : (
            <EntryPanel key={idOf({ scope, key })} target={{ scope, key }} now={now} healthyAt={healthyAt} />
          )}
        </div>
      )}
    </>
  );
}
