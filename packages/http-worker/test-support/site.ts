import "@iii-ts/http-worker";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { registerWorker } from "@iii-ts/sdk";
import { expect, onTestFinished } from "vitest";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { shorthand } from "../../../test-support/shorthand.ts";
import { ManualClock } from "../../testing/src/manual-clock.ts";

/** Sends any headers, unlike `fetch`. `sent` is the request, to write to when there is no `body`. */
export function open(url, { method = "GET", headers = {} } = {}) {
  const sent = request(url, { method, headers, agent: false });
  const response = new Promise((resolve, reject) => sent.on("response", resolve).on("error", reject));
  response.catch(() => {});
  return { sent, response };
}

/** An engine with `iii-http`, and one worker. All of it ends with the test. */
export async function site(http = {}, { adapter = "memory", workers = {}, listener = {}, ...options } = {}) {
  const logged = [];
  const note = (fields, message) => logged.push({ ...fields, message });
  const entries = {
    "iii-state": { adapter },
    "iii-queue": { adapter },
    "iii-http": { port: 0, ...http },
    "iii-worker-manager": { port: 0, ...listener },
    ...workers,
  };
  const engine = await engineWith(Object.fromEntries(Object.entries(entries).filter(([, config]) => config)), {
    log: { debug() {}, info() {}, warn: note, error: note },
    ...options,
  });
  const [base, url] = ["http", "ws"].map((scheme) =>
    engine.addresses.find((address) => address.startsWith(scheme)).replace("0.0.0.0", "127.0.0.1"),
  );
  let functions = 0;

  function worker({ register = registerWorker, address = url, ...more } = {}) {
    const errors = [];
    const onError = (error) => errors.push(error);
    const iii = register(address, {
      otel: { enabled: false },
      shutdownTimeoutMs: 200,
      token: listener.token,
      onError,
      ...more,
    });
    onTestFinished(() => iii.shutdown());
    const client = shorthand(iii);
    const routes = async () => (await client.call("engine::http::routes", {})).routes;
    return {
      ...client,
      errors,
      routes,
      /** Resolves once the route is served, with the list that its payloads are added to. */
      async serve(address, handler = () => ({}), { id = `route::${functions++}`, ...config } = {}) {
        const [http_method, api_path] = address.split(" ");
        const payloads = client.record(id, handler);
        const trigger = client.bind("http", id, { http_method, api_path, ...config });
        await routes();
        return Object.defineProperty(payloads, "trigger", { value: trigger });
      },
    };
  }

  async function ask(address, { json, body = JSON.stringify(json), headers } = {}) {
    const [method, path] = address.split(" ");
    const type = json === undefined ? {} : { "content-type": "application/json" };
    const { sent, response } = open(base + path, { method, headers: { ...type, ...headers } });
    sent.end(body);
    const reply = await response;
    const content = await text(reply);
    const isJson = content && reply.headers["content-type"] === "application/json";
    return {
      status: reply.statusCode,
      headers: reply.headers,
      text: content,
      body: isJson ? JSON.parse(content) : content,
    };
  }

  return { engine, base, url, logged, worker, ask, status: async (...all) => (await ask(...all)).status, ...worker() };
}

/** A site whose time stands still. `advance` moves it, and fires the timers that were set before. */
export async function siteWithClock(http) {
  const clock = new ManualClock(Date.parse("2030-01-01T00:00:00Z"), 0);
  const advance = async (ms) => {
    for (const target = clock.now() + ms; clock.step(target); );
    await new Promise(setImmediate);
  };
  /** Lets time pass until a request has its reply. */
  const waitOut = async (reply) => {
    await expect.poll(() => Promise.race([reply, advance(5000)])).toBeDefined();
    return reply;
  };
  return { ...(await site(http, { clock })), advance, waitOut };
}
