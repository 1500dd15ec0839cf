import type { IncomingMessage, ServerResponse } from "node:http";
import { type Engine, messageOf, statusOf } from "@iii-ts/core/worker";
import type { AccessRule } from "./access.ts";
import { type Answer, headersOf, NOT_A_WEBSOCKET, pathOf } from "./http-answers.ts";

const OK: Answer = { status: 200, message: "ok\n" };
const ONLY_GET: Answer = { status: 405, message: "Use GET or HEAD.\n" };

/** Anyone may ask, so the reason names no adapter, address or error. */
async function readiness(engine: Engine): Promise<Answer> {
  const { lifecycle } = engine;
  const isReady = lifecycle.phase === "serving" && (await statusOf(engine)).ready;
  if (isReady) return OK;
  return { status: 503, message: `${lifecycle.phase === "serving" ? "backend unreachable" : lifecycle.phase}\n` };
}

/** Loaded at the first scrape, so that an engine that nobody scrapes runs no collector. */
async function metrics(engine: Engine): Promise<Answer> {
  const { scrape } = await import("./metrics/scrape.ts");
  const { contentType, text } = await scrape(engine);
  return { status: 200, message: text, contentType };
}

async function answerTo(request: IncomingMessage, engine: Engine, access: AccessRule): Promise<Answer> {
  const isRead = request.method === "GET" || request.method === "HEAD";
  switch (pathOf(request)) {
    case "/healthz":
      return isRead ? OK : ONLY_GET;
    case "/readyz":
      return isRead ? readiness(engine) : ONLY_GET;
    case "/metrics":
      return access.check(request) ?? (isRead ? metrics(engine) : ONLY_GET);
    default:
      return access.checkSource(request) ?? NOT_A_WEBSOCKET;
  }
}

/** Answers the requests that are not WebSocket upgrades. */
export function httpRoutes(
  engine: Engine,
  access: AccessRule,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  return async (request, response) => {
    const answer = await answerTo(request, engine, access).catch((error: unknown): Answer => {
      engine.log.error({ error: messageOf(error) }, "An HTTP request failed");
      return { status: 500, message: "See the engine's log.\n" };
    });
    response.writeHead(answer.status, headersOf(answer)).end(answer.message);
  };
}
