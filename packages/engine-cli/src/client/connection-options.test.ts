import { expect, test } from "vitest";
import { resolveConnection } from "./connection-options.ts";

const resolve = (options, env = {}) => resolveConnection({ timeoutMs: "1", ...options }, env);

test.each([
  [{}, { III_URL: "", III_PORT: "" }, "ws://127.0.0.1:49134/"],
  [{}, { III_PORT: "tcp://10.96.0.7:80" }, "ws://127.0.0.1:49134/"],
  [{}, { III_HOST: "0.0.0.0", III_PORT: "5" }, "ws://127.0.0.1:5/"],
  [{}, { III_HOST: "::" }, "ws://[::1]:49134/"],
  [{}, { III_URL: "wss://a.example/iii", III_PORT: "5" }, "wss://a.example/iii"],
  [{ port: "6" }, { III_URL: "wss://a.example" }, "wss://a.example:6/"],
  [{ address: "b.example" }, { III_HOST: "a.example", III_PORT: "5" }, "ws://b.example:5/"],
  [{ url: "ws://b.example:7" }, { III_URL: "ws://a.example" }, "ws://b.example:7/"],
  [{}, { III_URL: "ws://a.example:1, ws://b.example:2?token=x,y" }, "ws://a.example:1/ ws://b.example:2/?token=x,y"],
])("%j with %j means %s", (options, env, url) => {
  expect(resolve(options, env).urls.join(" ")).toBe(url);
});

test.each([
  [{ address: "a.example:5" }, {}, "--address: Expected only a host"],
  [{ address: "" }, {}, "--address: Expected only a host"],
  [{ port: "70000" }, {}, "--port: Expected a whole number"],
  [{ timeoutMs: "5s" }, {}, "--timeout-ms: Expected a whole number"],
  [{}, { III_URL: "a.example:5" }, "III_URL: Expected a URL"],
  [{ url: "ws://a.example:1,b.example:2" }, {}, "--url: Expected a URL"],
])("%j with %j is refused", (options, env, message) => {
  expect(() => resolve(options, env)).toThrow(message);
});
