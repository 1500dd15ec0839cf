import { createHmac, randomBytes } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { channelsOf } from "@iii-ts/channels";
import { deferred } from "@iii-ts/core/protocol";
import { describe, expect, test } from "vitest";
import { open, site } from "../../packages/http-worker/test-support/site.ts";
import { SDKS } from "./sdks.ts";

const sign = (bytes) => createHmac("sha256", "key").update(bytes).digest("hex");

/** With a token, which iii's clients can send only in the URL. */
async function siteFor({ registerWorker }) {
  const started = await site({ default_timeout: "10m" }, { listener: { token: "t0ken" } });
  const client = started.worker({ register: registerWorker, address: `${started.url}/?token=t0ken` });
  const isFreed = () => expect.poll(() => channelsOf(started.engine).size).toBe(0);
  return { ...started, ...client, isFreed };
}

describe.each(SDKS)("$name", (sdk) => {
  // iii-sdk 0.22 leaves this wrapper to another package.
  const http = sdk.http ?? SDKS[1].http;
  const createChannel = async (iii) =>
    iii.createChannel?.() ?? (await import(`${sdk.name}/helpers`)).createChannel(iii);

  test("a route gets its parameters and JSON, and the raw bytes of any body", async () => {
    const { serve, ask, isFreed } = await siteFor(sdk);
    await serve("POST /hooks/:from", async ({ path_params, body, request_body }) => ({
      status_code: 201,
      body: { path_params, body, signature: sign(await request_body.readAll()) },
    }));
    const spaced = '{ "a":  1 }';
    expect(await ask("POST /hooks/x", { body: spaced, headers: { "content-type": "application/json" } })).toMatchObject(
      {
        status: 201,
        body: { path_params: { from: "x" }, body: { a: 1 }, signature: sign(spaced) },
      },
    );
    for (const body of [randomBytes(1_000_000), Buffer.alloc(0)])
      expect((await ask("POST /hooks/x", { body })).body).toMatchObject({ body: null, signature: sign(body) });
    await isFreed();
  });

  test("a streamed reply is whole, also if it starts after its handler has returned", async () => {
    const { serve, base, isFreed } = await siteFor(sdk);
    const download = async (request, response) => {
      response.status(206);
      response.headers({ "content-type": "application/pdf" });
      response.headers({ "x-more": "yes" });
      void pipeline(request.request_body.stream, response.stream);
    };
    await serve("POST /", http(download));
    const body = randomBytes(1_000_000);
    const reply = await fetch(base, { method: "POST", body });
    expect([reply.status, reply.headers.get("content-type"), reply.headers.get("x-more")]).toEqual([
      206,
      "application/pdf",
      "yes",
    ]);
    expect(sign(Buffer.from(await reply.arrayBuffer()))).toBe(sign(body));
    await isFreed();
  });

  test("events arrive one by one, each end hears that the other has gone, and a cut is no proper end", async () => {
    const { serve, base, isFreed } = await siteFor(sdk);
    const streams = [];
    const events = async (_request, response) => {
      response.headers({ "content-type": "text/event-stream" });
      response.stream.write("data: 1\n\n");
      streams.push(response.stream);
    };
    await serve("GET /", http(events));
    const listen = async () => {
      const { sent, response } = open(base);
      sent.end();
      const reply = await response;
      await once(reply, "readable");
      expect(String(reply.read())).toBe("data: 1\n\n");
      return [reply, streams.pop()];
    };
    const [whole, ending] = await listen();
    ending.end("data: 2\n\n");
    expect(await text(whole)).toBe("data: 2\n\n");
    const [leaving, left] = await listen();
    leaving.destroy();
    left.on("error", () => {});
    await expect.poll(() => left.destroyed || !left.write(":\n\n"), { interval: 50 }).toBe(true);
    const [cut, crashing] = await listen();
    crashing.destroy();
    await expect(text(cut)).rejects.toThrow("aborted");
    await isFreed();
  });

  test("a handler that starts to stream after its request has ended is cut off without an error", async () => {
    const { serve, status } = await siteFor(sdk);
    const calls = await serve("GET /", () => ({ status_code: 401 }));
    expect(await status("GET /")).toBe(401);
    const { stream } = calls[0].response;
    stream.write("late");
    await once(stream, "close");
  });

  test("a channel carries data to another function, and fails its reader if the writer is cut off", async () => {
    const { iii, call, record, isFreed } = await siteFor(sdk);
    const reading = deferred();
    record("read", async ({ reader }) => {
      reader.onMessage((message) => reading.resolve(message));
      return sign(await reader.readAll());
    });
    const [whole, cut] = [await createChannel(iii), await createChannel(iii)];
    const bytes = randomBytes(300_000);
    whole.writer.stream.end(bytes);
    expect(await call("read", { reader: whole.readerRef })).toBe(sign(bytes));
    cut.writer.sendMessage("started");
    void reading.promise.then(() => cut.writer.stream.destroy());
    await expect(call("read", { reader: cut.readerRef })).rejects.toThrow(/1006|CHANNEL_BROKEN/);
    await isFreed();
  });
});
