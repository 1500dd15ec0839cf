import type { RunAddress } from "@iii-ts/core/protocol";
import type { VNode } from "preact";
import type { ResultOf } from "../client/api.ts";
import { useQuery } from "../client/query.ts";
import { hrefOf } from "../client/route.ts";
import { Empty, Loaded, Notice } from "../parts/notice.tsx";
import { Fact, Value, When } from "../parts/value.tsx";
import type { PageProps } from "../shell/page.ts";
import { counted, legible, span, took } from "../text/format.ts";
import { CancelRun, DownloadRun, RestartRun, ResumeRun, SignalRun } from "./commands.tsx";
import { linkToRun, linkToTarget } from "./links.ts";
import { Problems } from "./problems.tsx";
import { RunBadge } from "./statuses.tsx";
import { Timeline } from "./timeline.tsx";

type Run = ResultOf<"run">;

const MOST_WAITS = 5;

function Wait({ wait, now }: { wait: Run["waiting_for"][number]; now: number }): VNode {
  const { kind, text, since, until, errors } = wait;
  const link = linkToTarget(wait);
  const failure = errors?.at(-1);
  const open = link && (
    <a class="button" href={link.href}>
      {link.label}
    </a>
  );
  return (
    <Notice tone={failure ? "warning" : "active"} title={`Waits for ${text}`} actions={open}>
      {failure && <p class="quote">{`${failure.name}: ${failure.message}`}</p>}
      <p>
        It has waited for {span(now - since)}.{" "}
        {until !== undefined && (
          <>
            {kind === "signal" || kind === "state" ? "It times out" : "That is due"} <When at={until} now={now} />.
          </>
        )}
      </p>
    </Notice>
  );
}

/** Why the run has stopped, or what it is doing and waiting for. */
function Standing({ run: { status, error, running, waiting_for }, now }: { run: Run; now: number }): VNode {
  const names = [...new Set(running.map(({ kind, name }) => `the ${kind} ${legible(name)}`))];
  return (
    <div class="stack">
      {error && (
        <Notice tone="bad" title={status === "paused" ? "Paused by an error" : "Failed"}>
          <p class="quote">{error.message}</p>
          {status === "paused" && (
            <p>
              Nothing is lost. It resumes by itself when a fix to its function is deployed. After a fix elsewhere,
              resume it.
            </p>
          )}
        </Notice>
      )}
      {running[0] && (
        <Notice tone="active" title={`Runs ${names.join(", ")}`}>
          <p>It began {span(now - Math.min(...running.map(({ since }) => since)))} ago.</p>
        </Notice>
      )}
      {waiting_for.slice(0, MOST_WAITS).map((wait, index) => (
        <Wait key={index} wait={wait} now={now} />
      ))}
      {waiting_for.length > MOST_WAITS && <p class="muted">It has more waits, which are at the end of the timeline.</p>}
    </div>
  );
}

function Details({ run, address, ...page }: PageProps & { run: Run; address: RunAddress }): VNode {
  const { now, params, overview } = page;
  const { workflow, status, hasEnded, parent, error, created_at, ended_at } = run;
  const canRestart = hasEnded || status === "paused";
  const awaited = [...new Set(run.waiting_for.filter(({ kind }) => kind === "signal").map(({ name }) => name))];
  return (
    <>
      <header class="heading">
        <div>
          <h1>
            {legible(run.id)} <RunBadge run={run} />
          </h1>
          <p class="muted">
            <a href={hrefOf("workflows", { workflow })}>{legible(workflow)}</a> · started{" "}
            <When at={created_at} now={now} />
            {ended_at !== undefined && ` · took ${took(ended_at - created_at)}`} · {counted(run.steps, "step")}
          </p>
        </div>
        <div class="actions">
          {status === "paused" && <ResumeRun address={address} />}
          <SignalRun address={address} awaited={awaited} hasEnded={hasEnded} />
          <DownloadRun address={address} />
          {canRestart && <RestartRun address={address} />}
          {!hasEnded && (!run.cancelling || status === "paused") && <CancelRun address={address} />}
        </div>
      </header>
      {!hasEnded && <Problems overview={overview} now={now} workflow={workflow} omitsPausedRuns />}
      <Standing run={run} now={now} />
      <section class="card job-details facts">
        <dl>
          <Fact label="Parent">
            {parent && <a href={linkToRun(parent)}>{`${legible(parent.id)} of ${legible(parent.workflow)}`}</a>}
          </Fact>
          <Fact label="Key">{run.key && <code>{legible(run.key)}</code>}</Fact>
          <Fact label="Input">{run.input ? <Value value={run.input} /> : <span class="muted">None</span>}</Fact>
          <Fact label="Progress">{run.progress && <Value value={run.progress} />}</Fact>
          <Fact label="Result">{run.result && <Value value={run.result} />}</Fact>
          <Fact label="Stack trace">
            {status === "paused" && error?.stack && <pre class="muted">{error.stack}</pre>}
          </Fact>
        </dl>
      </section>
      <Timeline
        address={address}
        params={params}
        now={now}
        canRestart={canRestart}
        revision={JSON.stringify([run.updated_at, run.revision, run.steps, run.running])}
      />
    </>
  );
}

export function RunPage(props: PageProps): VNode {
  const { workflow = "", run: id = "" } = props.params;
  const address = { workflow, id };
  const query = useQuery("run", address);
  if (query.error?.code === "RUN_NOT_FOUND") {
    return (
      <Empty title={`There is no run ${legible(id)} of ${legible(workflow)}`}>
        <p>
          It was never started, or it ended longer ago than the retention.{" "}
          <a href={hrefOf("workflows", { search: id })}>Look in every workflow.</a>
        </p>
      </Empty>
    );
  }
  return (
    <Loaded query={query}>
      {(run) => <Details key={linkToRun(address)} run={run} address={address} {...props} />}
    </Loaded>
  );
}
