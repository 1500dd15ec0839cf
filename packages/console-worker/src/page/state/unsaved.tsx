import type { VNode } from "preact";
import { hrefOf, type Params } from "../client/route.ts";
import { Notice } from "../parts/notice.tsx";
import { pathOf } from "../text/format.ts";
import { drafts, problemOf } from "./drafts.ts";

/** The saves that failed, but for the open key, whose editor says so itself. */
export function Unsaved({ params, healthyAt }: { params: Params; healthyAt: number }): VNode {
  const elsewhere = [...drafts.value].filter(
    ([, { target }]) => target.scope !== params.scope || target.key !== params.key,
  );
  return (
    <div role="alert" class="stack">
      {elsewhere.map(([id, draft]) => {
        const problem = problemOf(draft, healthyAt);
        const open = (
          <a class="button" href={hrefOf("state", { ...draft.target })}>
            Open the draft
          </a>
        );
        return (
          problem && (
            <Notice
              key={id}
              tone="warning"
              title={`Your save of ${pathOf(draft.target)} needs attention`}
              actions={open}
            >
              <p>{problem}</p>
            </Notice>
          )
        );
      })}
    </div>
  );
}
