import type { VNode } from "preact";
import { Badge, Notice, Trouble } from "../parts/notice.tsx";
import type { PageProps } from "./page.ts";

type Props = Pick<PageProps, "status">;

export function Health({ status: { data, error } }: Props): VNode {
  if (error?.code === "TOKEN_MISSING") return <Badge tone="quiet">Locked</Badge>;
  if (error) return <Badge tone="bad">Offline</Badge>;
  if (!data) return <Badge tone="quiet">Connecting</Badge>;
  if (data.ready) return <Badge tone="good">Live</Badge>;
  return data.phase === "serving" ? <Badge tone="bad">Backend down</Badge> : <Badge tone="warning">{data.phase}</Badge>;
}

/** Banners for an engine or a backend that does not answer, since the figures below them may be old. */
export function Outages({ status: { data, error } }: Props): VNode {
  const down = error ? [] : (data?.backends.filter(({ reachable }) => !reachable) ?? []);
  return (
    <div role="alert" class="stack">
      <Trouble error={error} />
      {error?.code === "UNREACHABLE" && (
        <Notice tone="bad" title="The engine does not answer">
          <p>What you see is its last known state. The page catches up by itself once the engine is back.</p>
        </Notice>
      )}
      {down.map(({ kind, adapter, location, error }, index) => (
        <Notice key={index} tone="bad" title={`The ${kind} backend (${adapter}) cannot be reached`}>
          <p class="quote">{error}</p>
          <p>
            Check {location ? <code>{location}</code> : "its server"}. Until it is back, calls that need it fail and
            figures here may be old. The engine reconnects by itself.
          </p>
        </Notice>
      ))}
    </div>
  );
}
