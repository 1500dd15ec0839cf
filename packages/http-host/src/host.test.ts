import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { HttpHost, labelsOf } from "./index.ts";

const UPGRADE = ["Host: localhost", "Connection: Upgrade", "Upgrade: websocket"];

async function hosted() {
  const engine = await engineWith({});
  const host = new HttpHost(engine, { host: "127.0.0.1", token: "hush", allowed_hosts: ["a"], allowed_origins: [] });
  const mounts = [];
  host.mountOpen((app) => app.get("/open", (context) => context.text("open")));
  host.mount((app) => {
    mounts.push("guarded");
    app.get("/guarded", (context) => context.text("guarded"));
    app.get("/broken", () => Promise.reject(new Error("secret")));
  });
  host.mountUpgrade({
    matches: (path) => path === "/socket",
    accept: ({ socket }) => void socket.end("HTTP/1.1 101 Switching Protocols\r\n\r\n"),
  });
  await host.listen(0, "http", "Hello");
  onTestFinished(() => host.stop());
  const [url] = engine.addresses;
  const ask = (path, ...headers) => {
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    socket.write([`GET ${path} HTTP/1.0`, ...headers, "", ""].join("\r\n"));
    return text(socket);
  };
  const statusOf = async (path, ...headers) => Number((await ask(path, ...headers)).split(" ")[1]);
  return { engine, url, mounts, ask, statusOf };
}

test("its address is labelled, and its routes load once, at the first request", async () => {
  const { engine, url, mounts, statusOf } = await hosted();
  expect([labelsOf(engine).get(url), mounts]).toEqual(["Hello", []]);
  await Promise.all([statusOf("/open"), statusOf("/open")]);
  expect(mounts).toEqual(["guarded"]);
});

test.each([
  [[], 403],
  [["Host: rebound.example"], 403],
  [["Host: localhost", "Origin: https://example.com"], 403],
  [["Host: [0:0:0:0:0:0:0:1]:80"], 200],
  [["Host: a"], 200],
])("with %j, an open route answers, and a guarded one gives %i", async (headers, status) => {
  const { statusOf } = await hosted();
  expect([await statusOf("/open", ...headers), await statusOf("/guarded", ...headers)]).toEqual([200, status]);
});

test("an upgrade is accepted only under the whole rule, and only where one is mounted", async () => {
  const { statusOf } = await hosted();
  const paths = ["/socket", "/socket?token=no", "/socket?token=hush", "/other?token=hush"];
  expect(await Promise.all(paths.map((path) => statusOf(path, ...UPGRADE)))).toEqual([401, 401, 101, 404]);
});

test("a route that throws tells the client nothing of the error", async () => {
  const answer = await (await hosted()).ask("/broken", "Host: a");
  expect(answer).toMatch(/ 500 .*See the engine's log/s);
  expect(answer).not.toContain("secret");
});
