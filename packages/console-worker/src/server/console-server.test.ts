import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { EngineBuilder } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { expect, onTestFinished, test } from "vitest";
import { consoleEngine } from "../../test-support/console-engine.ts";
import { USUAL_PORT } from "../config.ts";

async function send(url, { method = "POST", body = "{}", ...headers } = {}) {
  const sent = request(url, { method, headers: { "Content-Type": "application/json", ...headers } });
  const [response] = await once(sent.end(method === "POST" ? body : undefined), "response");
  const reply = await text(response);
  const isJson = response.headers["content-type"]?.includes("json");
  return { status: response.statusCode, headers: response.headers, ...(isJson && JSON.parse(reply)) };
}

/** Resolves once the port is taken, by this test or by whatever had it already. */
async function occupy(port) {
  const server = createServer().listen(port, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening").catch(ignore);
  return server.address()?.port;
}

test("without a port it moves aside, and with one it insists", async () => {
  await occupy(USUAL_PORT);
  const { url } = await consoleEngine({ console: {} });
  expect(url).not.toBe(`http://127.0.0.1:${USUAL_PORT}`);
  expect(await send(`${url}/api/status`)).toMatchObject({ result: { ready: true } });
  await expect(consoleEngine({ console: { port: await occupy(0) } })).rejects.toMatchObject({
    path: ["workers", 2, "config", "port"],
  });
});

test.each([
  [{}, false],
  [{ auth: "none" }, false],
  [{ host: "0.0.0.0", auth: "none" }, true],
  [{ token: "t" }, true],
])("beside a listener with %j, a console for other machines is accepted: %s", async (listener, isAccepted) => {
  const checked = new EngineBuilder()
    .addWorker("iii-console", { host: "0.0.0.0" })
    .addWorker("iii-worker-manager", listener)
    .check();
  expect(await checked.catch(({ path }) => path)).toEqual(isAccepted ? undefined : ["workers", 0, "config", "host"]);
});

test("it needs the listener's token, never takes it from a URL, and trades it for a pass", async () => {
  const { url, logged } = await consoleEngine({ listener: { token: "sesame" } });
  const status = async (headers, query = "") => (await send(`${url}/api/scopes${query}`, headers)).status;
  const bearer = { Authorization: "Bearer sesame" };
  const pass = { "Console-Pass": (await send(`${url}/api/pass`, bearer)).result };
  expect([await status(bearer), await status(pass)]).toEqual([200, 200]);
  expect([
    await status({}),
    await status({}, "?token=sesame"),
    await status({ Authorization: "Bearer wrong" }),
    await status({ "Console-Pass": "made-up" }),
    (await send(`${url}/api/pass`, pass)).status,
  ]).toEqual([401, 401, 401, 401, 401]);
  expect(logged.join()).not.toContain("sesame");
});

test("another site can neither call it nor frame it, even one that the listener admits", async () => {
  const Origin = "https://app.example";
  const { url, engine } = await consoleEngine({ listener: { allowed_origins: [Origin], allowed_hosts: ["ops.test"] } });
  const body = JSON.stringify({ scope: "s", key: "k", text: "1", if_version: null, id: "1", may_alter: false });
  for (const [attempt, status] of [
    [{ Origin }, 403],
    [{ Origin: "null" }, 403],
    [{ Origin, method: "OPTIONS" }, 403],
    [{ Host: "rebound.example", Origin: "http://rebound.example" }, 403],
    [{ "Content-Type": "text/plain" }, 415],
    [{ "Content-Type": "application/x-www-form-urlencoded" }, 415],
    [{ method: "GET" }, 404],
  ]) {
    expect(await send(`${url}/api/save`, { body, ...attempt })).toMatchObject({ status });
  }
  expect(await engine.call("state::list_groups")).toEqual({ groups: [] });
  const { status, headers } = await send(url, { method: "GET", Host: "ops.test" });
  expect([status, headers["x-frame-options"]]).toEqual([200, "DENY"]);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
});

test("only its own operations can be asked for, and no write without a version", async () => {
  const { url, engine } = await consoleEngine();
  for (const name of ["state::get", "constructor"]) expect((await send(`${url}/api/${name}`)).status).toBe(404);
  for (const [name, body] of [
    ["save", '{"scope":"s","key":"k","text":"1","id":"1","may_alter":false}'],
    ["delete", '{"scope":"s","key":"k"}'],
    ["save", "{"],
  ]) {
    expect(await send(`${url}/api/${name}`, { body })).toMatchObject({ error: { code: "deserialization_error" } });
  }
  expect(await engine.call("state::list_groups")).toEqual({ groups: [] });
});
