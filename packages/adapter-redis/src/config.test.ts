import { findAdapter, parseConfig } from "@iii-ts/core/worker";
import { expect, test } from "vitest";
import { locationOf, serverUrlOf } from "./config.ts";
import { redisConfig } from "./index.ts";

const parse = (settings) => parseConfig(redisConfig, settings);

test("importing the package registers both kinds", () => {
  expect([findAdapter("state", "redis").schema, findAdapter("queue", "redis").schema]).toEqual([
    redisConfig,
    redisConfig,
  ]);
});

test.each(["redis_url", "url"])("%s gives the address, database and credentials", (key) => {
  const config = parse({ [key]: "rediss://app:p%40ss@[::1]:7000/3" });
  expect(serverUrlOf(config)).toEqual({
    host: "::1",
    port: 7000,
    db: 3,
    isTls: true,
    username: "app",
    password: "p@ss",
  });
  expect(locationOf(config)).toBe("rediss://[::1]:7000/3 (prefix iii)");
});

test("a block can be switched on or off as a whole", () => {
  expect(parse({ tls: "true", cluster: false })).toMatchObject({ tls: {}, cluster: undefined });
});

test.each([
  [{ url: "http://:hunter2@host" }, "url: Expected redis://"],
  [{ url: "redis://user:12#hunter2@host" }, "Percent-encode"],
  [{ url: "redis://:hunter2%@host" }, "Percent-encode"],
  [{ url: "redis://a", redis_url: "redis://b" }, "Keep one"],
  [{ key_prefix: "a{b}" }, "without braces"],
  [{ cluster: true, url: "redis://host/1" }, "only database 0"],
  [{ cluster: { nodes: ["hunter2@host:1"] } }, "cluster.nodes.0: Expected host:port"],
  [{ cluster: true, sentinel: { name: "main", nodes: ["host:1"] } }, "either sentinel or cluster"],
  [{ sentinel: { nodes: ["host:1"] } }, "sentinel.name"],
  [{ tls: { ca: "file" } }, "Allowed keys: ca_file"],
])("refuses %j without repeating a password", (settings, message) => {
  expect(() => parse(settings)).toThrow(message);
  expect(() => parse(settings)).not.toThrow("hunter2");
});
