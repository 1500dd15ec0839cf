import { EngineBuilder } from "@iii-ts/core";
import { expect, test } from "vitest";
import { listeningEngine } from "../../../test-support/listening-engine.ts";
import { upgradeStatus } from "../test-support/raw-client.ts";
import { AccessRule } from "./http.ts";

const check = (config) => new EngineBuilder().addWorker("modules::worker::WorkerModule", config).check();

test.each([
  [{ host: "0.0.0.0" }, "host"],
  [{ host: "::" }, "host"],
  [{ host: "127.example.com" }, "host"],
  [{ host: "0.0.0.0", token: "" }, "host"],
  [{ host: "0.0.0.0", token: " \n" }, "host"],
  [{ host: "" }, "host"],
  [{ token: "hush", auth: "none" }, "auth"],
  [{ token: "hush hush" }, "token"],
  [{ auth: "off" }, "auth"],
  [{ allowed_origins: ["*"] }, "allowed_origins.0"],
  [{ allowed_origins: ["null"] }, "allowed_origins.0"],
  [{ allowed_hosts: ["*.example.com"] }, "allowed_hosts.0"],
  [{ rbac: {} }, "rbac"],
])("the config %j is refused at %s", async (config, key) => {
  const error = await check(config).catch((error) => error);
  expect(error.path.join(".")).toBe(`workers.0.config.${key}`);
  expect(error.message).not.toContain("hush");
});

test.each([
  null,
  { host: "::1" },
  { host: "localhost" },
  { host: "0.0.0.0", token: "t" },
  { host: "::", auth: "none" },
])("the config %j is accepted", (config) => expect(check(config)).resolves.toBeUndefined());

test("a token is taken from the header or the query, and never logged", async () => {
  const { url, warnings } = await listeningEngine({ token: "hu+sh" });
  const attempts = [
    ["", { authorization: "Bearer hu+sh" }, 101],
    ["", { authorization: "bearer hu+sh", host: "engine.example" }, 101],
    ["/?token=hu%2Bsh", {}, 101],
    ["/base?x=1&token=hu+sh", { authorization: "Bearer for-a-proxy" }, 101],
    ["", {}, 401],
    ["/?token=", {}, 401],
    ["/?token=hu+s", {}, 401],
    ["/otel?token=hu+s", {}, 401],
    ["/otel/../", {}, 401],
    ["/?next=/otel", {}, 401],
    ["", { authorization: "Bearer hu+shh" }, 401],
    ["", { authorization: "Bearer hu+sh", origin: "https://other.example" }, 403],
  ];
  for (const [path, headers, status] of attempts) {
    expect(await upgradeStatus(url + path, headers), JSON.stringify([path, headers])).toBe(status);
  }
  expect(warnings.map(({ code }) => code)).toEqual(["TOKEN_MISSING", "TOKEN_WRONG", "FOREIGN_ORIGIN"]);
  expect(JSON.stringify(warnings)).not.toContain("hu+s");
});

test("without a token, only known hosts and origins get in", async () => {
  const { url, port } = await listeningEngine({
    allowed_origins: ["https://App.example/"],
    allowed_hosts: ["Engine.internal"],
  });
  const attempts = [
    [{}, 101],
    [{ host: `localhost:${port}` }, 101],
    [{ host: `[::1]:${port}` }, 101],
    [{ host: "engine.internal:80" }, 101],
    [{ origin: "https://app.example" }, 101],
    [{ origin: `http://127.0.0.1:${port}` }, 101],
    [{ origin: "http://127.0.0.1:3000" }, 403],
    [{ origin: "http://app.example" }, 403],
    [{ origin: "https://app.example.other.example" }, 403],
    [{ origin: "null" }, 403],
    [{ host: "127.0.0.1.other.example" }, 403],
    [{ host: "other.example@localhost" }, 403],
    [{ host: `other.example:${port}`, origin: `http://other.example:${port}` }, 403],
  ];
  for (const path of ["/", "/otel"]) {
    for (const [headers, status] of attempts) {
      expect(await upgradeStatus(url + path, headers), JSON.stringify([path, headers])).toBe(status);
    }
  }
});

test("the rule serves other routes: the source can be checked without the token", () => {
  const open = { host: "::", allowed_origins: [], allowed_hosts: [] };
  const request = (host) => ({ headers: { host }, socket: { localAddress: "::ffff:192.0.2.7" } });
  const withToken = new AccessRule({ ...open, token: "t", allowed_hosts: ["engine.internal"] });
  expect(withToken.checkSource(request("engine.internal"))).toBeUndefined();
  expect(withToken.check(request("engine.internal"))?.code).toBe("TOKEN_MISSING");
  expect(withToken.checkSource(request("other.example"))?.code).toBe("FOREIGN_HOST");
  const withoutToken = new AccessRule({ ...open, auth: "none" });
  expect(withoutToken.check(request("192.0.2.7:49134"))).toBeUndefined();
  expect(withoutToken.check(request("192.0.2.8:49134"))?.code).toBe("FOREIGN_HOST");
});
