import { parseConfig } from "@iii-ts/core/worker";
import { expect, test } from "vitest";
import { redisConfig } from "../config.ts";
import { reportOf } from "../replication/report.ts";
import { parseInfo } from "../server/info.ts";
import { problemWith } from "./server-checks.ts";

/** These lines were recorded from Valkey 8.0.1. */
const valkey = (...lines) =>
  parseInfo(["# Server", "redis_version:7.2.4", "server_name:valkey", "valkey_version:8.0.1", ...lines].join("\r\n"));

test("a Valkey sentinel is recognised", () => {
  expect(problemWith(valkey("server_mode:sentinel"), parseConfig(redisConfig, {}))).toContain("it is a sentinel");
});

test("a Valkey master is accepted, and its replicas are read", () => {
  const facts = valkey("role:master", "slave0:ip=127.0.0.1,port=14348,state=online,offset=0,lag=0,type=replica");
  expect(problemWith(facts, parseConfig(redisConfig, {}))).toBeUndefined();
  expect(reportOf(facts).replicas).toMatchObject([{ name: "127.0.0.1:14348", isOnline: true, offset: 0 }]);
});
