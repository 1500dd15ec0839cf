import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type Engine, EngineError } from "@iii-ts/core";
import { LIMITS } from "@iii-ts/core/protocol";
import type { AccessRule, App, Refusal } from "@iii-ts/http-host";
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { OPERATIONS } from "../operations/operations.ts";
import type { Passes } from "./passes.ts";
import { plainError } from "./plain-error.ts";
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
export function addRoutes(app: App, engine: Engine, access: AccessRule, passes: Passes): void {
  app.use(HEADERS, (context, next) => {
    context.header("Cache-Control", "no-store");
    return next();
  });

  for (const [path, file, type] of PAGE_FILES) {
    app.get(path, async (context) =>
      context.body(await readFile(join(PAGE_FOLDER, file), "utf8"), 200, { "Content-Type": `${type}; charset=utf-8` }),
    );
  }

  // Another site's page can send this type only after a preflight, which is never granted.
  app.post("/api/*", async (context, next) =>
    context.req.header("Content-Type")?.split(";")[0] === "application/json" ? next() : refuse(NOT_JSON),
  );
  // To hold a pass is all the right that it takes to end it.
  app.post("/api/sign_out", async (context) => {
    await passes.revoke(context.req.header("Console-Pass") ?? "");
    return context.json({ result: null });
  });
  app.post("/api/*", async (context, next) => {
    // The URL is left out, so that a token in one never works and nobody has a reason to put it there.
    const { headers, socket } = context.env.incoming;
    const refusal = access.check({ headers, socket });
    const pass = context.req.path !== "/api/pass" && context.req.header("Console-Pass");
    return !refusal || (pass && (await passes.isValid(pass))) ? next() : refuse(refusal);
  });
  app.post("/api/*", bodyLimit({ maxSize: LIMITS.messageBytes, onError: () => refuse(TOO_LARGE) }));

  app.post("/api/pass", async (context) => context.json({ result: await passes.issue() }));
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    app.post(`/api/${name}`, async (context) =>
      context.json({ result: (await operation.answer(engine, await requestOf(context))) ?? null }),
    );
  }

  // The engine's refusals are answers that the page expects, so they are not failures of HTTP.
  app.onError((error, context) => {
    const body = plainError(error);
    const status = body.code === "PASS_UNCHECKED" ? 503 : context.req.method === "POST" ? 200 : 500;
    return context.json({ error: body }, status);
  });
}
