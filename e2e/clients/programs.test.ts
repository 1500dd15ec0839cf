import { describe, expect, test } from "vitest";
import { connect } from "../support/clients.ts";
import { engineForSuite, runAsIiiProgram } from "../support/processes.ts";
import { uniqueName } from "../support/steps.ts";
import { SDKS } from "./sdks.ts";

const TOKEN = "a-token-for-this-test";
const TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";
const TRACE = { traceparent: `00-${TRACE_ID}-00f067aa0ba902b7-01`, baggage: "tenant=acme" };
/** What iii-sdk prints when all is well. */
const ROUTINE_LINES =
  /^\[(OTel|iii)\] (.* initialized|Global fetch|Connected|Worker registered|.* during shutdown).*\n/gm;

describe.each([
  { access: "no token", envOf: (url) => ({ III_URL: url }) },
  { access: "a token in the URL", token: TOKEN, envOf: (url) => ({ III_URL: `${url}?token=${TOKEN}` }) },
  { access: "a token in a header", token: TOKEN, envOf: (url) => ({ III_URL: url, AUTHORIZATION: `Bearer ${TOKEN}` }) },
])("a program that imports iii-sdk, with $access", ({ token, envOf }) => {
  const engine = engineForSuite(() => ({ env: { III_TOKEN: token } }));

  test.each(SDKS)(
    "runs on $name, carries the trace, prints no noise and exits by itself",
    async ({ name, hasTelemetry }) => {
      const [{ iii, record }, scope, traces] = [connect(engine, { token }), uniqueName(), []];
      record(`${scope}::shipped`, (_order, _metadata, { trace }) => void traces.push(trace));
      const program = runAsIiiProgram("orders.mjs", name, { ...envOf(engine.url), SCOPE: scope });
      await program.prints("Ready");
      await iii.trigger({ function_id: "state::set", payload: { scope, key: "1", value: { item: "tea" } }, ...TRACE });
      await program.prints("Shipped");
      expect(traces).toEqual([
        { traceparent: expect.stringContaining(TRACE_ID), baggage: expect.stringContaining(TRACE.baggage) },
      ]);
      if (hasTelemetry) await program.prints("[OTel] Connected");
      const { code, stdout, stderr } = await program.end("SIGTERM");
      expect([code, stdout.replace(ROUTINE_LINES, ""), stderr]).toEqual([0, "Ready\nShipped tea\nStopped\n", ""]);
    },
  );
});
