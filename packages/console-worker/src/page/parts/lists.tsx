import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { hrefWith, type Params, replaceParams } from "../client/route.ts";
import { count } from "../text/format.ts";

interface SearchProps {
  label: string;
  params: Params;
  param: string;
  /** The parameter that holds the place in the list, which a new search makes meaningless. */
  resets: string;
}

export function Search({ label, params, param, resets }: SearchProps): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      spellcheck={false}
      value={params[param] ?? ""}
      onInput={({ currentTarget }) => replaceParams({ [param]: currentTarget.value || undefined, [resets]: undefined })}
    />
  );
}

export function Tab(props: { href: string; isCurrent: boolean; children: ComponentChildren }): VNode {
  return (
    <a href={props.href} aria-current={props.isCurrent ? "page" : undefined}>
      {props.children}
    </a>
  );
}

/** A link that keeps the focus when it reaches the end of the list. */
export function Step({ href, children }: { href: string | false | undefined; children: ComponentChildren }): VNode {
  return (
    <a class="button" href={href || hrefWith({})} aria-disabled={!href}>
      {children}
    </a>
  );
}

const PAGE_SIZE = 50;

/** One page of a list that is all in memory, so that thousands of rows cost no more to draw than fifty. */
export function pageOf<Item>(items: readonly Item[], params: Params, param: string): [Item[], VNode | false] {
  const last = Math.max(1, Math.ceil(items.length / PAGE_SIZE));
  const page = Math.min(last, Math.max(1, Math.trunc(Number(params[param])) || 1));
  const start = (page - 1) * PAGE_SIZE;
  const shown = items.slice(start, start + PAGE_SIZE);
  const pager = last > 1 && (
    <div class="pager">
      <span>
        {count(start + 1)}–{count(start + shown.length)} of {count(items.length)}
      </span>
      <Step href={page > 1 && hrefWith({ [param]: String(page - 1) })}>Previous</Step>
      <Step href={page < last && hrefWith({ [param]: String(page + 1) })}>Next</Step>
    </div>
  );
  return [shown, pager];
}

/** Cursors lead only forwards, so this remembers the way back. A page that has emptied leads to the first one. */
export function useCursorPager(cursor: string | undefined, next: string | undefined, isEmpty: boolean): VNode | false {
  const isPastTheEnd = isEmpty && cursor !== undefined && next === undefined;
  useEffect(() => void (isPastTheEnd && replaceParams({ cursor: undefined })), [isPastTheEnd]);
  const [earlier] = useState(() => new Map<string, string | undefined>());
  if (next !== undefined) earlier.set(next, cursor);
  return (
    (cursor ?? next) !== undefined && (
      <div class="pager">
        <Step href={cursor && hrefWith({ cursor: earlier.get(cursor) })}>
          {cursor && !earlier.has(cursor) ? "First" : "Previous"}
        </Step>
        <Step href={next && hrefWith({ cursor: next })}>Next</Step>
      </div>
    )
  );
}
