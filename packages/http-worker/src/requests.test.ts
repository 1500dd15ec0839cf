import { deferred } from "@iii-ts/core/protocol";
import { describe, expect, test } from "vitest";
import { hang } from "../../../test-support/test-engine.ts";
import { open, site, siteWithClock } from "../test-support/site.ts";

const JSON_TYPE = { "content-type": "application/json" };
const echo = ({ body }) => ({ body });

describe("routes", () => {
  test("a handler gets iii's input, and its reply is sent", async () => {
    const { serve, ask } = await site();
    const calls = await serve("post users/:id/notes", () => ({
      status_code: 201,
      headers: { "X-A": "b" },
      body: "hi",
    }));
    const reply = await ask("POST /users/a%20b/notes?q=1&q=x+y&__proto__=p", {
      json: { n: 1 },
      headers: { "X-Up": "v" },
    });
    expect(reply).toMatchObject({ status: 201, text: '"hi"', headers: { "x-a": "b", ...JSON_TYPE } });
    expect(calls).toMatchObject([
      {
        path: "users/:id/notes",
        method: "POST",
        path_params: { id: "a%20b" },
        headers: { "x-up": "v" },
        body: { n: 1 },
        trigger: { type: "http", path: "users/:id/notes", method: "POST" },
      },
    ]);
    expect(Object.entries(calls[0].query_params)).toEqual([
      ["q", "x y"],
      ["__proto__", "p"],
    ]);
  });

  test("literals go before parameters, and other requests get 404 or 405", async () => {
    const { serve, ask, status } = await site();
    const paths = ["/", "/a/:x/c", "/a/b/d", "/a/b/", "/a/{y}", "/a/{*rest}", "/café", "/v1/things:batch"];
    for (const path of paths) await serve(`GET ${path}`, ({ path, path_params }) => ({ body: [path, path_params] }));
    const served = async (path) => (await ask(`GET ${path}`)).body;
    expect(await served("/?q")).toEqual(["/", {}]);
    expect(await served("/a/b/c")).toEqual(["/a/:x/c", { x: "b" }]);
    expect(await served("/a/b/d")).toEqual(["/a/b/d", {}]);
    expect(await served("/a/b/")).toEqual(["/a/b/", {}]);
    expect(await served("/a/%zz")).toEqual(["/a/{y}", { y: "%zz" }]);
    expect(await served("/a/b/e/f")).toEqual(["/a/{*rest}", { rest: "b/e/f" }]);
    expect(await served("/caf%C3%A9")).toEqual(["/café", {}]);
    expect(await served("/v1/things:batch")).toEqual(["/v1/things:batch", {}]);
    expect(await ask("GET /a/")).toMatchObject({ status: 404, body: { error: { code: "NOT_FOUND" } } });
    expect(await ask("PUT /a/b")).toMatchObject({ status: 405, headers: { allow: "GET, HEAD" } });
    expect(await status("HEAD /a/b")).toBe(200);
  });

  test("a config that is not understood is refused, with the cause", async () => {
    const { bind, serve, routes, errors } = await site();
    await serve("GET /u/:id");
    await serve("PUT /u/:name");
    const refused = [
      [{ api_path: "/x", http_method: "FETCH" }, "http_method"],
      [{ http_method: "GET" }, "api_path"],
      [{ api_path: "/x/*" }, "{*name}"],
      [{ api_path: "/x/{*a}/b" }, "takes the rest"],
      [{ api_path: "/x/:a/:a" }, "two parameters"],
      [{ api_path: "/x?a=1" }, "query_params"],
      [{ api_path: "/u/:userId" }, "conflict"],
      [{ api_path: "/x", middleware_function_id: "auth" }, "middleware_function_ids"],
      [{ api_path: "/x", dedup_header: "Idempotency-Key" }, "Add a queue"],
      [{ api_path: "/x", queue: "q", dedup_window: "1h" }, "dedup_header"],
    ];
    for (const [config] of refused) bind("http", "f", config);
    await expect
      .poll(() => errors.map(({ message }) => message))
      .toEqual(refused.map(([, cause]) => expect.stringContaining(cause)));
    expect(await routes()).toHaveLength(2);
  });
});

describe("bodies", () => {
  test("invalid JSON gets 400, and the handler does not run", async () => {
    const { serve, ask } = await site();
    const calls = await serve("POST /", echo);
    for (const body of [
      "{",
      '{"a":1},"path":"x"',
      "1e999",
      Buffer.from([0x22, 0xff, 0x22]),
      `${"[".repeat(200)}${"]".repeat(200)}`,
    ])
      expect(await ask("POST /", { body, headers: JSON_TYPE })).toMatchObject({
        status: 400,
        body: { error: { code: "INVALID_JSON" } },
      });
    expect((await ask("POST /", { json: 1, headers: { "content-encoding": "gzip" } })).status).toBe(415);
    expect(calls).toEqual([]);
  });

  test("JSON arrives as it was meant, and anything else as null", async () => {
    const { serve, ask } = await site();
    await serve("POST /", echo);
    const sent = async (body, type = "application/json") =>
      (await ask("POST /", { body, headers: { "content-type": type } })).text;
    expect(await sent('\uFEFF{\r\n"id": 9007199254740993}\n')).toBe('{"id":9007199254740993}');
    expect(await sent("[1]", "Application/Problem+JSON; charset=utf-8")).toBe("[1]");
    expect(await sent("")).toBe("null");
    expect(await sent("{", "text/plain; application/json")).toBe("null");
    const large = JSON.stringify("é".repeat(300_000));
    expect(await sent(large)).toBe(large);
  });

  test("a body over its limit gets 413, with or without a stated length", async () => {
    const { serve, ask, status } = await site({ max_body_bytes: 10, max_upload_bytes: 400_000 });
    const calls = await serve("POST /");
    for (const framing of [{}, { "transfer-encoding": "chunked" }]) {
      const reply = await ask("POST /", { json: "123456789", headers: framing });
      expect(reply).toMatchObject({ status: 413, text: expect.stringContaining("max_body_bytes, which is 10") });
      expect(
        await status("POST /", { body: Buffer.alloc(400_001), headers: { ...framing, connection: "keep-alive" } }),
      ).toBe(413);
      expect(calls.splice(0)).toEqual([]);
      expect(await status("POST /", { json: "12345678", headers: framing })).toBe(200);
      expect(await status("POST /", { body: Buffer.alloc(400_000), headers: framing })).toBe(200);
      expect(calls.splice(0)).toHaveLength(2);
    }
  });

  test.each([100, 1_000_000])(
    "an upload of %i bytes that is aborted reaches no handler, and leaves nothing open",
    async (size) => {
      const { serve, record, base, engine, logged } = await site({}, { shutdownTimeoutMs: 60_000 });
      const seen = record("see", () => ({ action: "continue" }));
      const calls = await serve("POST /", undefined, { middleware_function_ids: ["see"] });
      const { sent } = open(base, { method: "POST", headers: { "content-length": size } });
      await new Promise((resolve) => sent.write(Buffer.alloc(size / 2), resolve));
      await expect.poll(() => seen).toHaveLength(1);
      sent.destroy();
      await engine.shutdown();
      expect([calls, logged]).toEqual([[], []]);
    },
  );
});

describe("replies", () => {
  test("a reply is written as iii writes it", async () => {
    const { serve, ask } = await site();
    await serve("POST /", ({ body }) => body);
    const replyTo = (json) => ask("POST /", { json });
    const html = { "Content-Type": "text/html" };
    expect(await replyTo({ status_code: 202 })).toMatchObject({ status: 202, text: "{}" });
    expect(await replyTo({ headers: html, body: "<p>é" })).toMatchObject({ status: 200, text: "<p>é" });
    expect((await replyTo({ headers: html, body: null })).text).toBe("");
    expect((await replyTo({ headers: { ...html, "Content-Length": 1 }, body: [12] })).text).toBe("[12]");
    expect((await replyTo({ headers: ["Set-Cookie: a=1", "set-cookie: b=2"] })).headers["set-cookie"]).toEqual([
      "a=1",
      "b=2",
    ]);
    expect(await replyTo({ status_code: 204, body: "x" })).toMatchObject({ status: 204, text: "" });
    expect(await replyTo({ ok: true })).toMatchObject({ status: 200, body: { ok: true } });
    for (const nonsense of [
      { status_code: 99 },
      { status_code: "200" },
      { status: 401, body: {} },
      { headers: { a: "1\r\nb: 2" } },
    ])
      expect(await replyTo(nonsense)).toMatchObject({ status: 500, body: { error: { code: "INVALID_REPLY" } } });
  });

  test("an error's text goes to the log, under the id that the client gets", async () => {
    const { serve, ask, logged, call } = await site();
    await serve("GET /", () => Promise.reject(new Error("password=hunter2")));
    await serve("GET /nested", () => call("missing", {}));
    const { status, text, body } = await ask("GET /");
    expect([status, text.includes("hunter2")]).toEqual([500, false]);
    expect(logged).toMatchObject([{ error_id: body.error.error_id, error: expect.stringContaining("hunter2") }]);
    expect((await ask("GET /nested")).status).toBe(500);
  });

  test("a handler that times out gets its signal, and one that returns nothing is not waited for", async () => {
    const { serve, ask, status, routes, advance } = await siteWithClock();
    const signals = [];
    await serve("GET /slow", (_request, _metadata, { signal }) => signals.push(signal) && hang());
    const calls = await serve("GET /mute", () => undefined);
    const slow = status("GET /slow");
    await expect.poll(() => signals).toHaveLength(1);
    await advance(30_000);
    expect(await slow).toBe(504);
    await expect.poll(() => signals[0]?.aborted).toBe(true);
    const mute = ask("GET /mute");
    await expect.poll(() => calls).toHaveLength(1);
    await routes();
    await advance(3000);
    expect(await mute).toMatchObject({ status: 500, body: { error: { code: "INVALID_REPLY" } } });
  });

  test("requests over the concurrency limit wait for their turn", async () => {
    const { serve, status, routes } = await site({ concurrency_request_limit: 2 });
    const release = deferred();
    let [running, most] = [0, 0];
    await serve("GET /", async () => {
      most = Math.max(most, ++running);
      await release.promise.then(routes);
      return { body: running-- };
    });
    const all = Promise.all(Array.from({ length: 8 }, () => status("GET /")));
    await expect.poll(() => running).toBe(2);
    release.resolve();
    expect([await all, most]).toEqual([Array(8).fill(200), 2]);
  });

  test("a request's trace and its trigger's metadata reach the handler", async () => {
    const { iii, bind, routes, ask } = await site();
    iii.registerFunction("f", (_request, metadata, { trace }) => ({ body: { metadata, trace } }));
    bind("http", "f", { api_path: "/" }, { team: "a" });
    await routes();
    const trace = { traceparent: `00-${"a".repeat(32)}-${"b".repeat(16)}-01`, baggage: "k=v" };
    expect((await ask("GET /", { headers: trace })).body).toEqual({ metadata: { team: "a" }, trace });
  });
});

describe("middleware and conditions", () => {
  test("they run in iii's order, with iii's payloads", async () => {
    const middleware = [{ function_id: "second", priority: 1, phase: "preHandler" }, { function_id: "first" }];
    const { serve, record, ask } = await site({ middleware });
    const order = [];
    const [first] = ["first", "second", "own"].map((id) => record(id, () => order.push(id) && { action: "continue" }));
    const asked = record("if", ({ body }) => order.push("if") && body);
    await serve("POST /:id", () => order.push("handler") && {}, {
      condition_function_id: "if",
      middleware_function_ids: ["own"],
    });
    expect((await ask("POST /7?a=b", { json: true })).status).toBe(200);
    expect(order.splice(0)).toEqual(["first", "second", "if", "own", "handler"]);
    const request = { path_params: { id: "7" }, query_params: { a: "b" }, method: "POST", headers: expect.any(Object) };
    expect(first).toEqual([{ phase: "preHandler", request, context: {} }]);
    expect(asked[0]).not.toHaveProperty("response");
    expect(await ask("POST /7", { json: false })).toMatchObject({
      status: 422,
      body: { skipped: true, error: { code: "CONDITION_NOT_MET" } },
    });
    expect(order).toEqual(["first", "second", "if"]);
  });

  test("middleware that answers, fails, is missing or talks nonsense keeps the handler from running", async () => {
    const { serve, record, ask, status, waitOut } = await siteWithClock();
    const answers = [];
    record("guard", () => answers.pop()());
    const calls = await serve("GET /", undefined, { middleware_function_ids: ["guard"] });
    await serve("GET /unguarded", () => calls.push(1), { middleware_function_ids: ["missing"] });
    answers.push(() => ({ action: "respond", response: { status_code: 401, headers: { a: "b" }, body: "no" } }));
    expect(await ask("GET /")).toMatchObject({ status: 401, body: "no", headers: { a: "b" } });
    for (const answer of [undefined, true, { action: "contineu" }, { action: "respond" }, new Error("boom")]) {
      answers.push(() => (answer instanceof Error ? Promise.reject(answer) : answer));
      expect(await status("GET /")).toBe(500);
    }
    expect([await waitOut(status("GET /unguarded")), calls]).toEqual([503, []]);
  });
});

describe("who gets in", () => {
  const APP = "https://app.example";

  test("by default it is on loopback, needs no token, and is closed to other sites' pages", async () => {
    const { base, engine, status } = await site({}, { listener: { token: "secret" } });
    const calls = [];
    engine.registerFunction("f", () => calls.push(1));
    for (const http_method of ["GET", "POST"])
      await engine.registerTrigger({ type: "http", function_id: "f", config: { api_path: "/", http_method } });
    expect(base).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const crossSite = { "sec-fetch-site": "cross-site" };
    for (const [address, headers] of [
      ["POST /", { origin: APP, "content-type": "text/plain" }],
      ["POST /", { origin: "null" }],
      ["POST /", { ...crossSite, origin: APP, "sec-fetch-dest": "document" }],
      ["GET /", { ...crossSite, "sec-fetch-dest": "image" }],
      ["OPTIONS /", { origin: APP, "access-control-request-method": "POST" }],
      ["GET /", { host: "rebound.example" }],
      ["POST /", { host: "rebound.example", origin: "http://rebound.example", "sec-fetch-site": "same-origin" }],
    ])
      expect([headers, await status(address, { headers })]).toEqual([headers, 403]);
    expect(calls).toEqual([]);
    for (const [address, headers] of [
      ["POST /", {}],
      ["POST /", { origin: base }],
      ["POST /", { host: "localhost:3111", origin: APP, "sec-fetch-site": "same-origin" }],
      ["GET /", { ...crossSite, "sec-fetch-dest": "document" }],
    ])
      expect([headers, await status(address, { headers })]).toEqual([headers, 200]);
  });

  test("cors lets in the origins and methods that it lists", async () => {
    const { serve, ask, status } = await site({
      cors: { allowed_origins: [`${APP}/`], allowed_methods: ["get", "POST"] },
    });
    await serve("GET /");
    const deleted = await serve("DELETE /");
    const headers = { origin: APP };
    const allowed = { "access-control-allow-origin": APP, vary: "Origin" };
    const question = { ...headers, "access-control-request-method": "POST", "access-control-request-headers": "x-a" };
    expect(await ask("OPTIONS /", { headers: question })).toMatchObject({
      status: 200,
      headers: { ...allowed, "access-control-allow-methods": "GET, POST", "access-control-allow-headers": "x-a" },
    });
    expect(await ask("GET /", { headers })).toMatchObject({ status: 200, headers: allowed });
    expect(await ask("GET /none", { headers })).toMatchObject({ status: 404, headers: allowed });
    expect(await status("GET /", { headers: { "sec-fetch-site": "cross-site", referer: `${APP}/page` } })).toBe(200);
    expect([await status("DELETE /", { headers }), deleted]).toEqual([403, []]);
    expect(await status("GET /", { headers: { origin: `${APP}.evil.example` } })).toBe(403);
  });

  test("a star lets in every origin, and allowed_hosts another name", async () => {
    const { serve, ask, status } = await site({ cors: { allowed_origins: ["*"] }, allowed_hosts: ["api.example"] });
    await serve("PUT /");
    const reply = await ask("PUT /", { headers: { origin: APP, host: "api.example" } });
    expect(reply).toMatchObject({ status: 200, headers: { "access-control-allow-origin": "*" } });
    expect(await status("PUT /", { headers: { host: "rebound.example" } })).toBe(403);
  });
});
