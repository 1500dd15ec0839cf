import type { Engine } from "@iii-ts/core";
import { statusOf } from "@iii-ts/core/worker";
import { type Answer, type App, type HttpHost, respond } from "@iii-ts/http-host";

const OK: Answer = { status: 200, message: "ok\n" };
const ONLY_GET: Answer = { status: 405, message: "Use GET or HEAD.\n" };

function serve(app: App, path: string, answer: () => Answer | Promise<Answer>): void {
  app.get(path, async () => respond(await answer())).all(() => respond(ONLY_GET));
}

/** Anyone may ask, so the reason names no adapter, address or error. */
async function readiness(engine: Engine): Promise<Answer> {
  const { lifecycle } = engine;
  const isReady = lifecycle.phase === "serving" && (await statusOf(engine)).ready;
  if (isReady) return OK;
  return { status: 503, message: `${lifecycle.phase === "serving" ? "backend unreachable" : lifecycle.phase}\n` };
}

export function mountProbes(host: HttpHost, engine: Engine): void {
  host.mountOpen((app) => {
    serve(app, "/healthz", () => OK);
    serve(app, "/readyz", () => readiness(engine));
  });
}

export function mountMetrics(host: HttpHost, engine: Engine): void {
  host.mount((app) => {
    app.use("/metrics", async ({ env }, next) => {
      const refusal = host.access.check(env.incoming);
      return refusal ? respond(refusal) : next();
    });
    // Loaded at the first scrape, so that an engine that nobody scrapes runs no collector.
    serve(app, "/metrics", async () => (await import("./metrics/scrape.ts")).scrape(engine));
  });
}
