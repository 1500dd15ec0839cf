import type { RequestListener } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import type { Logger } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import { Hono } from "hono";
import type { AccessRule, Refusal } from "./access.ts";
import { respond } from "./answers.ts";

export type App = Hono<{ Bindings: HttpBindings }>;

/** Adds routes to an app of their own, so that its `onError` applies to them alone. */
export type Routes = (app: App) => unknown;

export interface Routing {
  open: Routes[];
  guarded: Routes[];
  /** Words a refusal of the access rule. Default: plain text. */
  refuse?(refusal: Refusal): Response;
}

export async function createApp(routing: Routing, access: AccessRule, log: Logger): Promise<RequestListener> {
  const { open, guarded, refuse = respond } = routing;
  const app: App = new Hono();
  const mount = async (routes: Routes): Promise<void> => {
    const part: App = new Hono();
    await routes(part);
    app.route("/", part);
  };
  for (const routes of open) await mount(routes);
  app.use(async (context, next) => {
    const refusal = access.checkSource(context.env.incoming);
    return refusal ? refuse(refusal) : next();
  });
  for (const routes of guarded) await mount(routes);
  app.onError((error) => {
    log.error({ error: messageOf(error) }, "An HTTP request failed");
    return respond({ status: 500, message: "See the engine's log.\n" });
  });

  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  return (request, response) => {
    // Hono would refuse a Host header that is absent or oddly spelt. Probes send those, and the access rule judges it.
    if (request.url?.startsWith("/")) request.url = `http://localhost${request.url}`;
    void answer(request, response);
  };
}
