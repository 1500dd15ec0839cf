import type { VNode } from "preact";
import { describe, type Inbox, idOf, linkTo, titleOf } from "../client/inbox.ts";
import { Badge } from "../parts/notice.tsx";
import type { PageProps } from "../shell/page.ts";
import { count, rate, span } from "../text/format.ts";
import { badgeOf } from "./badges.ts";
import { Bars } from "./chart.tsx";

type Context = Pick<PageProps, "throughput" | "now">;

export function Count({ of: amount, isBad }: { of: number | undefined; isBad?: boolean }): VNode {
  if (amount === undefined)
    return (
      <span class="muted" title="This is not known">
        –
      </span>
    );
  return <span class={amount === 0 ? "muted" : isBad ? "bad-text" : undefined}>{count(amount)}</span>;
}

function Row({ inbox, throughput, now }: Context & { inbox: Inbox }): VNode {
  const { tone, label } = badgeOf(inbox);
  const done = throughput.recent(inbox)?.done;
  return (
    <tr>
      <th scope="row">
        <a href={linkTo(inbox)}>{titleOf(inbox)}</a>
        <small>{describe(inbox)}</small>
      </th>
      <td>
        <Badge tone={tone}>{label}</Badge>
      </td>
      <td class="number">
        <Count of={inbox.waiting} />
      </td>
      <td class="number roomy">
        <Count of={inbox.delayed} />
      </td>
      <td class="number roomy">
        <Count of={inbox.running} />
      </td>
      <td class="number">
        <Count of={inbox.dead} isBad />
      </td>
      <td class="number roomy">{inbox.oldest_at ? span(now - inbox.oldest_at) : <span class="muted">–</span>}</td>
      <td class="number roomy">
        <div class="spark">
          <Bars samples={throughput.samples(inbox)} />
          <span class={done ? undefined : "muted"}>{done ? rate(done) : "–"}</span>
        </div>
      </td>
    </tr>
  );
}

export function InboxTable({ rows, throughput, now }: Context & { rows: readonly Inbox[] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          <th>Name</th>
          <th>Status</th>
          <th class="number">Waiting</th>
          <th class="number roomy">Delayed</th>
          <th class="number roomy">Running</th>
          <th class="number">Dead</th>
          <th class="number roomy">Oldest</th>
          <th class="number roomy">Done</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((inbox) => (
          <Row key={idOf(inbox)} inbox={inbox} throughput={throughput} now={now} />
        ))}
      </tbody>
    </table>
  );
}
