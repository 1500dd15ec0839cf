import type { Verdict } from "@iii-ts/jobs";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Badge, Notice, Trouble } from "../parts/notice.tsx";
import type { PageProps } from "./page.ts";
import { SignIn } from "./sign-in.tsx";

type Props = Pick<PageProps, "status">;

export function Health({ status: { data, error } }: Props): VNode {
  if (error?.code === "PASS_UNCHECKED") return <Badge tone="bad">Backend down</Badge>;
  if (error) return <Badge tone="bad">Offline</Badge>;
  if (!data) return <Badge tone="quiet">Connecting</Badge>;
  if (data.ready && data.backends.every(({ reachable }) => reachable)) return <Badge tone="good">Live</Badge>;
  return data.phase === "serving" ? <Badge tone="bad">Backend down</Badge> : <Badge tone="warning">{data.phase}</Badge>;
}

function PassUnchecked({ message }: { message: string }): VNode {
  const [isAsking, setAsking] = useState(false);
  const enter = (
    <button type="button" onClick={() => setAsking(true)}>
      Enter the token…
    </button>
  );
  return (
    <Notice tone="bad" title={message} actions={enter}>
      <p>What you see is the last known state. Wait for the backend, or enter the token to go on with this engine.</p>
      {isAsking && <SignIn onDismiss={() => setAsking(false)} />}
    </Notice>
  );
}

/** Banners for what does not answer or cannot be seen, since the figures below them may be old or partial. */
export function Outages({ status: { data, error }, verdict }: Props & { verdict: Verdict | undefined }): VNode {
  const down = error ? [] : (data?.backends.filter(({ reachable }) => !reachable) ?? []);
  const blindSpots = verdict?.blind_spots.filter(({ code }) => code !== "unreachable" || down.length === 0);
  return (
    <div role="alert" class="stack">
      <Trouble error={error} />
      {error?.code === "PASS_UNCHECKED" && <PassUnchecked message={error.message} />}
      {error?.code === "UNREACHABLE" && (
        <Notice tone="bad" title="The engine does not answer">
          <p>What you see is its last known state. The page catches up by itself once the engine is back.</p>
        </Notice>
      )}
      {down.map(({ kind, adapter, shard, location, error }, index) => (
        <Notice
          key={index}
          tone="bad"
          title={`The ${kind} backend (${adapter}${shard ? `, shard ${shard.index + 1} of ${shard.count}` : ""}) cannot be reached`}
        >
          <p class="quote">{error}</p>
          <p>
            Check {location ? <code>{location}</code> : "its server"}. Until it is back, calls that need it fail and
            figures here may be old. The engine reconnects by itself.
          </p>
        </Notice>
      ))}
      {blindSpots?.map(({ summary, remedy }) => (
        <Notice key={summary} tone="warning" title={summary}>
          <p>{remedy}</p>
        </Notice>
      ))}
    </div>
  );
}
