import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type Engine, EngineError } from "@iii-ts/core";
import { LIMITS, toErrorBody } from "@iii-ts/core/protocol";
import type { AccessRule, App, Refusal } from "@iii-ts/http-host";
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { OPERATIONS } from "../operations/operations.ts";
import { Passes } from "./passes.ts";
import { refuse } from "./refuse.ts";

/** The built page lies beside the built entry, wherever this module runs from. */
const PAGE_FOLDER = join(dirname(createRequire(import.meta.url).resolve("@iii-ts/console-worker")), "page");

const PAGE_FILES = [
  ["/", "index.html", "text/html"],
  ["/main.js", "main.js", "text/javascript"],
  ["/main.css", "main.css", "text/css"],
  ["/icon.svg", "icon.svg", "image/svg+xml"],
] as const;

const [SELF, NONE] = [["'self'"], ["'none'"]];
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: "DENY",
  referrerPolicy: "same-origin",
  // Behind a proxy it would bind every other service of that domain.
  strictTransportSecurity: false,
});

const NOT_JSON: Refusal = { status: 415, code: "NOT_JSON", message: "Send the request as application/json." };
const TOO_LARGE: Refusal = {
  status: 413,
  code: "MESSAGE_TOO_LARGE",
  message: `The request is over the message limit of ${LIMITS.messageBytes} bytes.`,
};

async function requestOf(context: Context): Promise<unknown> {
  try {
    return await context.req.json();
  } catch {
    throw new EngineError("deserialization_error", "The request is not valid JSON.");
  }
}

/** The page holds no data and needs no token. Everything under `/api` is a POST that passes the whole rule. */
export function addRoutes(app: App, engine: Engine, access: AccessRule): void {
  const passes = new Passes(engine.clock);
  app.use(HEADERS, (context, next) => {
    context.header("Cache-Control", "no-store");
    return next();
  });

  for (const [path, file, type] of PAGE_FILES) {
    app.get(path, async (context) =>
      context.body(await readFile(join(PAGE_FOLDER, file), "utf8"), 200, { "Content-Type": `${type}; charset=utf-8` }),
    );
  }

  app.post("/api/*", async (context, next) => {
    // Another site's page can send this type only after a preflight, which is never granted.
    if (context.req.header("Content-Type")?.split(";")[0] !== "application/json") return refuse(NOT_JSON);
    const mayUsePass = context.req.path !== "/api/pass";
    const hasPass = mayUsePass && passes.isValid(context.req.header("Console-Pass"));
    // The URL is left out, so that a token in one never works and nobody has a reason to put it there.
    const { headers, socket } = context.env.incoming;
    const refusal = hasPass ? undefined : access.check({ headers, socket });
    return refusal ? refuse(refusal) : next();
  });
  app.post("/api/*", bodyLimit({ maxSize: LIMITS.messageBytes, onError: () => refuse(TOO_LARGE) }));

  app.post("/api/pass", (context) => context.json({ result: passes.issue() }));
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    app.post(`/api/${name}`, async (context) =>
      context.json({ result: await operation.answer(engine, await requestOf(context)) }),
    );
  }

  // The engine's refusals are answers that the page expects, so they are not failures of HTTP.
  app.onError((error, context) => {
    const { code, message } = toErrorBody(error);
    return context.json({ error: { code, message } }, context.req.method === "POST" ? 200 : 500);
  });
}
