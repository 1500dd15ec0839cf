import { once } from "node:events";
import { z } from "@iii-ts/core";
import { expect, test } from "vitest";
import { open, site } from "../../../../http-worker/test-support/site.ts";
import { defineFunction, eventStream } from "../../index.ts";

const order = z.object({ item: z.string(), quantity: z.int().default(1) });

test("a handler gets decoded parameters and checked input, and bad input gets 400", async () => {
  const { iii, ask, routes } = await site();
  const query = z.object({ limit: z.coerce.number().optional() });
  iii.route("PUT /users/:id/{*rest}", { body: order, query }, ({ params, query, body }) => ({
    body: { params, query, body },
  }));
  iii.route("DELETE /users", () => {});
  await routes();
  expect((await ask("PUT /users/a%2Fb%25/c/d?limit=2", { json: { item: "pen" } })).body).toEqual({
    params: { id: "a/b%", rest: "c/d" },
    query: { limit: 2 },
    body: { item: "pen", quantity: 1 },
  });
  expect(await ask("PUT /users/1/c", { json: {} })).toMatchObject({
    status: 400,
    body: { error: { code: "VALIDATION_FAILED", message: expect.stringMatching(/^The body is not valid. item/) } },
  });
  expect((await ask("PUT /users/1/c?limit=x", { json: { item: "pen" } })).status).toBe(400);
  expect(await ask("DELETE /users")).toMatchObject({ status: 204, text: "" });
  expect(() => iii.route("/users", () => {})).toThrow("a method and a path");
  expect(() => iii.route("GET /x", { middleware: [] }, () => {})).toThrow("middleware_function_ids");
  expect(() => iii.route("GET /x")).toThrow("needs a handler");
});

test("a form's file comes in, and bytes go out", async () => {
  const { iii, base, status, routes } = await site();
  iii.route("POST /", async ({ formData }) => {
    const file = (await formData()).get("file");
    return { headers: { "Content-Type": file.type }, body: new Uint8Array(await file.arrayBuffer()) };
  });
  await routes();
  const body = new FormData();
  body.set("file", new Blob([new Uint8Array([0, 255])], { type: "image/png" }));
  const reply = await fetch(base, { method: "POST", body });
  expect(Object.fromEntries(reply.headers)).toMatchObject({ "content-type": "image/png", "content-length": "2" });
  expect([...new Uint8Array(await reply.arrayBuffer())]).toEqual([0, 255]);
  expect(await status("POST /", { json: 1 })).toBe(400);
});

test("an event's text cannot forge another, and a stream that fails never ends properly", async () => {
  const { iii, ask, logged, routes } = await site();
  iii.route("GET /events", () =>
    eventStream([
      { data: "a\n\nevent: forged", id: 1 },
      { event: "n", data: { n: 1 } },
    ]),
  );
  iii.route("GET /fails/:after", ({ params }) => ({
    body: (async function* () {
      if (params.after === "data") yield "half";
      throw new Error(`no more after ${params.after}`);
    })(),
  }));
  await routes();
  expect(await ask("GET /events")).toMatchObject({
    headers: { "content-type": "text/event-stream" },
    text: 'id: 1\ndata: a\ndata: \ndata: event: forged\n\nevent: n\ndata: {"n":1}\n\n',
  });
  const { status, body } = await ask("GET /fails/nothing");
  expect([status, logged]).toMatchObject([
    500,
    [{ error_id: body.error.error_id, error: expect.stringContaining("after nothing") }],
  ]);
  const outcome = await ask("GET /fails/data").then(
    ({ status }) => status,
    ({ code }) => code,
  );
  // The failure and the data travel on different sockets.
  expect([500, "ECONNRESET"]).toContain(outcome);
});

test("an event stream opens before its first event, and its signal fires when the client leaves", async () => {
  const { iii, base, routes } = await site();
  let isOver = false;
  async function* events(signal) {
    try {
      await once(signal, "abort");
      yield { data: "too late" };
    } finally {
      isOver = true;
    }
  }
  iii.route("GET /", (_request, { signal }) => eventStream(events(signal)));
  await routes();
  const { sent, response } = open(base);
  sent.end();
  (await response).destroy();
  await expect.poll(() => isOver).toBe(true);
});

test("with a queue the handler runs as a job, and a route without a handler enqueues its body", async () => {
  const { iii, call, status, routes } = await site();
  const seen = [];
  iii.route("POST /hook", { queue: "hooks", body: order }, async ({ bytes }, { job }) => {
    seen.push([job.queue, String(await bytes())]);
  });
  const ship = defineFunction("ship", { queue: "shipping", payload: order });
  iii.handle(ship, (payload, { job }) => void seen.push([job.queue, payload]));
  iii.route("POST /ship", { enqueue: ship });
  await routes();
  expect([await status("POST /hook", { json: { item: "a" } }), await status("POST /hook", { json: {} })]).toEqual([
    202, 202,
  ]);
  await expect.poll(() => call("engine::queue::dlq_messages", { topic: "hooks" })).toHaveLength(1);
  expect(await status("POST /ship", { json: { item: "b" } })).toBe(202);
  await expect
    .poll(() => seen)
    .toEqual([
      ["hooks", '{"item":"a"}'],
      ["shipping", { item: "b", quantity: 1 }],
    ]);
});
