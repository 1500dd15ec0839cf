import { afterAll, beforeAll, describe, it } from "vitest";
import { openToyQueue, openToyState } from "../test-support/toy-adapters.ts";
import { startToyServer } from "../test-support/toy-server.ts";
import { runCase } from "./case.ts";
import { queueSuite } from "./queue/suite.ts";
import { stateSuite } from "./state/suite.ts";

const KINDS = { queue: [queueSuite, openToyQueue], state: [stateSuite, openToyState] };

/** The bug, the kind of adapter, the start of the name of the case that has to catch it, and what that case says. */
const BUGS = [
  ["no extension", "queue", "keeps a job while it runs", /the job taken over|should not have been made/],
  ["one lease token", "queue", "lets a stale engine's answers", /should not have been made/],
  ["no deadline", "queue", "ends every call on a stalled link", /needs a deadline/],
  ["no deadline", "state", "ends every call on a stalled link", /needs a deadline/],
  ["unlocked checks", "state", "holds a key that is only checked against another", /exclude each other/],
  ["failed commit not applied", "state", "tells the truth of a commit", /applied, yet rejected with notApplied/],
  ["failed commit not applied", "queue", "tells the truth of an enqueue", /applied, yet rejected with notApplied/],
];

let server;
beforeAll(async () => {
  server = await startToyServer();
});
afterAll(() => server.stop());

describe.concurrent("over a real link, the suite passes a correct adapter and fails it with the bug", () => {
  it.for(BUGS)("%s, in a %s adapter", async ([bug, kind, caseName, finding], { expect }) => {
    const [suite, open] = KINDS[kind];
    const catching = Object.values(suite)
      .flat()
      .find(({ name }) => name.startsWith(caseName));
    const address = () => server.address;
    // A call with no deadline fails only when the patience is over.
    const patienceMs = bug === "no deadline" ? 4000 : undefined;
    await Promise.all([
      runCase(catching, { address, open }),
      expect(runCase(catching, { address, patienceMs, open: (context) => open(context, bug) })).rejects.toThrow(
        finding,
      ),
    ]);
  });
});
