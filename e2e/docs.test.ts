import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { reservePort } from "../test-support/ports.ts";
import { engineForTest, folderForTest, nodeForTest, pathOf } from "./support/processes.ts";

const HTTP_PORT = await reservePort();
const WITH_HTTP = {
  workers: [
    { name: "iii-state" },
    { name: "iii-queue" },
    { name: "iii-workflow" },
    { name: "iii-http", config: { port: HTTP_PORT } },
  ],
};
/** The configs of the pages whose workers do not run by default. */
const CONFIGS = {
  http: WITH_HTTP,
  recipes: WITH_HTTP,
  pubsub: { workers: [{ name: "iii-pubsub" }] },
  streams: { workers: [{ name: "iii-stream", config: { port: 0 } }] },
};
const RUNNABLE_PAGES = [
  "../README",
  "state",
  "queues",
  "schedules",
  "workflows",
  "typed-sdk",
  "sdk",
  "testing",
  "embedding",
  "channels",
  ...Object.keys(CONFIGS),
];
const read = (path) => readFileSync(pathOf(`../${path}`), "utf8");

/**
 * A block with an import starts a program, and the blocks after it continue that program. A text block right after
 * the code is all that it prints.
 */
function programsOf(page) {
  const programs = [];
  const blocks = /^```([jt]s)\n(.*?)^```(?:\n\n```text\n(.*?)^```)?/gms;
  for (const [, language, code, output] of read(`docs/${page}.md`).matchAll(blocks)) {
    const name = `${basename(page)}-${programs.length + 1}`;
    if (/^import /m.test(code)) programs.push({ name, page, language, code, output });
    else programs.at(-1).code += code;
  }
  return programs;
}

const PROGRAMS = RUNNABLE_PAGES.flatMap(programsOf);

function projectForTest() {
  const folder = folderForTest();
  symlinkSync(pathOf("node_modules"), join(folder, "node_modules"));
  return folder;
}

test("the TypeScript examples have no type errors", () => {
  const folder = projectForTest();
  const files = PROGRAMS.filter(({ language }) => language === "ts").map(({ name, code }) => {
    writeFileSync(join(folder, `${name}.mts`), code);
    return join(folder, `${name}.mts`);
  });
  const program = ts.createProgram(files, {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    skipLibCheck: true,
    types: ["node"],
    typeRoots: [pathOf("../node_modules/@types")],
  });
  const errors = files.flatMap((file) =>
    ts
      .getPreEmitDiagnostics(program, program.getSourceFile(file))
      .map(({ messageText }) => `${basename(file)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`),
  );
  expect(errors).toEqual([]);
});

test.each(PROGRAMS)("the example $name runs, and prints what its page says", async ({ page, code, output }) => {
  const cwd = projectForTest();
  const source = /^const iii = registerWorker/m.test(code) ? `${code}\nawait iii.shutdown();` : code;
  writeFileSync(
    join(cwd, "example.mjs"),
    ts.transpile(source, { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 }),
  );
  const engine = code.includes("startTestEngine(") ? undefined : await engineForTest({ config: CONFIGS[page] });
  const env = { III_URL: engine?.url ?? "", SITE: `http://127.0.0.1:${HTTP_PORT}` };
  const { stdout, ...end } = await nodeForTest(["example.mjs"], { cwd, env }).ended;
  expect(end).toEqual({ code: 0, stderr: "" });
  if (output) expect(stdout).toBe(output);
  const promised = [...code.matchAll(/console\.log\(.*; \/\/ (.+)/g)].map(([, line]) => line);
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(promised));
});

test("every link within the manual leads somewhere", () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const proseOf = (path) => read(path).replace(/^```.*?^```/gms, "");
  const pages = readdirSync(pathOf("../docs"), { recursive: true }).filter((name) => name.endsWith(".md"));
  const broken = ["README.md", ...pages.map((name) => `docs/${name}`)].flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(pathOf(`../${target}`)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
