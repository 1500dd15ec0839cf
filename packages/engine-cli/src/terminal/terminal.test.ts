import { parseJson } from "@iii-ts/protocol";
import fc from "fast-check";
import stringWidth from "string-width";
import { expect, onTestFinished, test, vi } from "vitest";
import { withStreams } from "../../test-support/in-process.ts";
import { confirm } from "./confirm.ts";
import { printList } from "./list.ts";
import { withProgress } from "./progress.ts";
import { Table } from "./table.ts";
import { json } from "./text.ts";

const columns = [
  { title: "KEY", cell: (row) => row[0] },
  { title: "N", cell: (row) => row[1], align: "right" },
  { title: "VALUE", cell: (row) => row[2], shrinks: true },
];

test("wide characters line up, and escapes and line breaks become text", () => {
  const rows = [
    ["日本語", 1200, "a\nb"],
    ["👩‍👩‍👧", undefined, "\u001b[2J\u009b\u202e"],
  ];
  expect(new Table(columns, 80).lines(rows)).toEqual([
    "KEY         N  VALUE",
    "日本語  1,200  a\\nb",
    "👩‍👩‍👧          -  \\u001b[2J\\u009b\\u202e",
  ]);
});

test("a value is cut to fit a terminal, and is whole in a pipe", async () => {
  const listing = { columns, empty: "", pages: [[["k", 1, "語".repeat(5000)]]] };
  const { stdout: shown } = await withStreams(() => printList({}, listing), { columns: 41 });
  expect(shown).toMatch(/語…\n$/);
  expect(stringWidth(shown.split("\n")[1])).toBe(41);
  expect((await withStreams(() => printList({}, listing))).stdout).toContain("語".repeat(5000));
});

test("printed JSON has no control character, and reads back the same", () => {
  const text = fc.string({ unit: fc.integer({ min: 0, max: 0x2070 }).map((code) => String.fromCharCode(code)) });
  fc.assert(
    fc.property(text, (value) => {
      const printed = json([value, 18446744073709551615n]);
      expect(printed).not.toMatch(/[\p{Cc}\u2028\u202e]/u);
      expect(parseJson(printed)).toEqual([value, 18446744073709551615n]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an endless list ends with its reader, or at a screenful on a terminal", async () => {
  let fetched = 0;
  function* pages() {
    while (true) yield [[`k${++fetched}`]];
  }
  const piped = await withStreams(() => printList({ json: true }, { columns, pages: pages() }), { writes: 2 });
  expect([piped.stdout, piped.stderr, fetched]).toEqual(['["k1"]\n["k2"]\n', "", 3]);
  const shown = await withStreams(() => printList({}, { columns, pages: pages() }), { columns: 80 });
  expect(shown.stdout.trim().split("\n")).toHaveLength(101);
  expect(shown.stderr).toContain("--limit all");
});

test.each([
  [{}, { input: "y\n", columns: 80 }, "agreed"],
  [{ yes: true }, {}, "agreed"],
  [{}, { input: "\n", columns: 80 }, "refused"],
  [{}, { input: "", columns: 80 }, "refused"],
  [{}, { input: "y\n" }, "refused"],
  [{}, {}, "refused"],
])("confirming with %j and %j is %s", async (options, streams, outcome) => {
  const ask = () =>
    confirm(options, "This deletes 3 jobs.").then(
      () => "agreed",
      ({ kind }) => kind,
    );
  expect((await withStreams(ask, streams)).code).toBe(outcome);
});

test("progress shows only for long work, and only on standard error", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const lasting = (ms) =>
    withProgress("Copying", async (update) => {
      update("Copied 5 keys");
      vi.advanceTimersByTime(ms);
    });
  expect(await withStreams(() => lasting(100))).toMatchObject({ stdout: "", stderr: "" });
  expect(await withStreams(() => lasting(6000))).toMatchObject({ stdout: "", stderr: "Copied 5 keys\n" });
});
