import { openMemoryQueue, openMemoryState } from "@iii-ts/adapter-memory";
import { expect, test, vi } from "vitest";
import { describeQueueAdapter, describeStateAdapter, FULL_QUEUE } from "./index.ts";

const registered = vi.hoisted(() => new Map());
vi.mock("vitest", async (importOriginal) => ({
  ...(await importOriginal()),
  describe: (_name, body) => body(),
  it: (name, _options, body) => registered.set(name, body),
}));

const DECLARATION = "has exactly the capabilities that its harness declares";
const open = ({ engine }) => openMemoryQueue(engine);
const skip = (reason) => {
  throw new Error(`Skipped: ${reason}`);
};

function testsOf(describeAdapter, harness) {
  registered.clear();
  describeAdapter("memory", harness);
  return { has: (name) => registered.has(name), run: (name) => registered.get(name)({ skip }) };
}

test.each([
  ["declaredButMissing", [...FULL_QUEUE, "records", "shared"], "shared"],
  ["presentButNotDeclared", FULL_QUEUE, "records"],
])("fails a harness for a capability that is %s", async (way, capabilities, culprit) => {
  const tests = testsOf(describeQueueAdapter, { open, capabilities });
  await expect(tests.run(DECLARATION)).rejects.toMatchObject({ actual: { [way]: [culprit] } });
});

test("registers only the cases that the declared capabilities allow", () => {
  const tests = testsOf(describeQueueAdapter, { open, capabilities: ["dedupKey"] });
  const names = ["takes dedup keys literally", "takes groups literally", "resumes its consumers unaided"];
  expect(names.map(tests.has)).toEqual([true, false, false]);
});

test("with nothing declared, runs what applies and skips the rest with the reason", async () => {
  const open = ({ engine }) => ({ ...openMemoryState(engine), transactional: undefined });
  const tests = testsOf(describeStateAdapter, { open });
  await tests.run("loses none of many concurrent increments");
  await expect(tests.run("compares versions as text")).rejects.toThrow("Skipped: the adapter lacks: transactional");
  await expect(tests.run("takes groups literally")).rejects.toThrow("Skipped: the adapter has no transactional part");
});
