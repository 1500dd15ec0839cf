import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { currentPass, isLocked, signOut } from "./client/pass.ts";
import { useQuery } from "./client/query.ts";
import { hrefOf, type Params, useRoute } from "./client/route.ts";
import { Throughput } from "./client/throughput.ts";
import { HomePage } from "./home/home-page.tsx";
import { Tab } from "./parts/lists.tsx";
import { QueuePage } from "./queues/queue-page.tsx";
import { QueuesPage } from "./queues/queues-page.tsx";
import { Health, Outages } from "./shell/health.tsx";
import type { PageProps } from "./shell/page.ts";
import { OpenQuestion } from "./shell/question.tsx";
import { LatestReport } from "./shell/report.tsx";
import { SignIn } from "./shell/sign-in.tsx";
import { StatePage } from "./state/state-page.tsx";
import { Unsaved } from "./state/unsaved.tsx";
import { WorkersPage } from "./workers/workers-page.tsx";
import { RunPage } from "./workflows/run-page.tsx";
import { WorkflowPage } from "./workflows/workflow-page.tsx";
import { WorkflowsPage } from "./workflows/workflows-page.tsx";

const SECTIONS = [
  { page: "", title: "Overview", Page: HomePage },
  { page: "workflows", title: "Workflows", Page: WorkflowsPage },
  { page: "queues", title: "Queues", Page: QueuesPage },
  { page: "state", title: "State", Page: StatePage },
  { page: "workers", title: "Workers", Page: WorkersPage },
] as const;

/** The console reads no query, and someone may have put the token in one. */
if (location.search) history.replaceState(null, "", location.pathname + location.hash);

/** The status takes an engine a second or two at most, so silence for this long means that it is frozen or gone. */
const STATUS_PATIENCE_MS = 6000;
const TITLE = "iii console";

function detailPageOf(page: string, { name, workflow, run }: Params): ((props: PageProps) => VNode) | undefined {
  if (page === "queues" && name !== undefined) return QueuePage;
  if (page !== "workflows" || workflow === undefined) return undefined;
  return run === undefined ? WorkflowPage : RunPage;
}

function Console(): VNode {
  const { page, params } = useRoute();
  const section = SECTIONS.find((each) => each.page === page) ?? SECTIONS[0];
  const Page = detailPageOf(section.page, params) ?? section.Page;
  const status = useQuery("status", {}, { patienceMs: STATUS_PATIENCE_MS });
  const overview = useQuery("overview", {});
  const [throughput] = useState(() => new Throughput());
  useMemo(() => overview.data && throughput.record(overview.data), [overview.data]);
  const healthyAt = (!status.error && status.data?.ready && status.askedAt) || 0;
  const props: PageProps = { params, status, overview, throughput, healthyAt, now: status.data?.now ?? Date.now() };

  const main = useRef<HTMLElement>(null);
  const isFirstPage = useRef(true);
  useLayoutEffect(() => {
    const isFirst = isFirstPage.current;
    isFirstPage.current = false;
    if (isFirst) return;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [Page, params.workflow, params.run]);
  const title = `${params.key ?? params.scope ?? params.name ?? params.run ?? params.workflow ?? section.title} · ${TITLE}`;
  useEffect(() => {
    document.title = title;
    return () => void Object.assign(document, { title: TITLE });
  }, [title]);

  return (
    <>
      <header class="top">
        <a class="brand" href={hrefOf("")}>
          <img src="icon.svg" alt="iii" width={24} height={24} />
          <span>console</span>
        </a>
        <nav class="tabs" aria-label="Sections">
          {SECTIONS.map((each) => (
            <Tab key={each.page} href={hrefOf(each.page)} isCurrent={each === section}>
              {each.title}
            </Tab>
          ))}
        </nav>
        <Health status={status} />
        {currentPass() && (
          <button type="button" onClick={signOut}>
            Sign out
          </button>
        )}
      </header>
      <main ref={main} tabIndex={-1}>
        <Outages status={status} verdict={section.page === "state" ? undefined : overview.data?.verdict} />
        <Unsaved params={params} healthyAt={healthyAt} />
        <Page {...props} />
      </main>
      <OpenQuestion />
      <LatestReport healthyAt={healthyAt} />
    </>
  );
}

/** Keeps asking, because an engine that no longer wants a token unlocks the page by answering. */
function Locked(): VNode {
  useQuery("status", {});
  return <SignIn />;
}

/** Locking takes the whole console away, with all that it had read. Only drafts live outside it. */
export function App(): VNode {
  return isLocked.value ? <Locked /> : <Console />;
}
