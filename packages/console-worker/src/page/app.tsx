import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { isSignedIn, signOut } from "./client/api.ts";
import { useQuery } from "./client/query.ts";
import { hrefOf, useRoute } from "./client/route.ts";
import { Throughput } from "./client/throughput.ts";
import { HomePage } from "./home/home-page.tsx";
import { Tab } from "./parts/lists.tsx";
import { QueuePage } from "./queues/queue-page.tsx";
import { QueuesPage } from "./queues/queues-page.tsx";
import { FeedbackProvider } from "./shell/actions.tsx";
import { Health, Outages } from "./shell/health.tsx";
import type { PageProps } from "./shell/page.ts";
import { SignIn } from "./shell/sign-in.tsx";
import { StatePage } from "./state/state-page.tsx";
import { WorkersPage } from "./workers/workers-page.tsx";

const SECTIONS = [
  { page: "", title: "Overview", Page: HomePage },
  { page: "queues", title: "Queues", Page: QueuesPage },
  { page: "state", title: "State", Page: StatePage },
  { page: "workers", title: "Workers", Page: WorkersPage },
] as const;

/** The console reads no query, and someone may have put the token in one. */
if (location.search) history.replaceState(null, "", location.pathname + location.hash);

addEventListener("keydown", (event) => {
  if (event.key !== "/" || (event.target as Element).matches("input, textarea")) return;
  event.preventDefault();
  [...document.querySelectorAll<HTMLElement>("input[type=search]")].at(-1)?.focus();
});

export function App(): VNode {
  const { page, params } = useRoute();
  const section = SECTIONS.find((each) => each.page === page) ?? SECTIONS[0];
  const Page = section.page === "queues" && params.name !== undefined ? QueuePage : section.Page;
  const status = useQuery("status", {});
  const overview = useQuery("overview", {});
  const [throughput] = useState(() => new Throughput());
  useMemo(() => overview.data && throughput.record(overview.data), [overview.data]);
  const props: PageProps = { params, status, overview, throughput, now: status.data?.now ?? Date.now() };

  const main = useRef<HTMLElement>(null);
  const shownPage = useRef(Page);
  useLayoutEffect(() => {
    if (shownPage.current === Page) return;
    shownPage.current = Page;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [Page]);
  const title = `${params.key ?? params.scope ?? params.name ?? section.title} · iii console`;
  useEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <FeedbackProvider>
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
        {isSignedIn() && (
          <button type="button" onClick={signOut}>
            Sign out
          </button>
        )}
      </header>
      <main ref={main} tabIndex={-1}>
        <Outages status={status} />
        <Page {...props} />
      </main>
      {status.error?.code === "TOKEN_MISSING" && <SignIn />}
    </FeedbackProvider>
  );
}
