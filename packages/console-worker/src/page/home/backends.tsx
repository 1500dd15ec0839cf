import type { VNode } from "preact";
import { Badge } from "../parts/notice.tsx";
import type { PageProps } from "../shell/page.ts";

export function Backends({ status: { data } }: Pick<PageProps, "status">): VNode {
  return (
    <div class="backends">
      {data?.backends.map(({ kind, adapter, shard, location, reachable, summary, survives }, index) => (
        <section key={index} class="card">
          <header>
            <h2>
              {kind === "state" ? "State" : "Queues"} on {adapter}
              {shard && `, shard ${shard.index + 1} of ${shard.count}`}
            </h2>
            {!reachable ? (
              <Badge tone="bad">Unreachable</Badge>
            ) : survives === "nothing" ? (
              <Badge tone="warning">Not durable</Badge>
            ) : (
              <Badge tone="good">Reachable</Badge>
            )}
          </header>
          <div class="body">
            {location && <code class="muted">{location}</code>}
            {summary.map((sentence) => (
              <p key={sentence}>{sentence}</p>
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}
