import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { reservePort } from "../test-support/ports.ts";
import { engineForTest, folderForTest, nodeForTest, pathOf } from "./support/processes.ts";

const HTTP_PORT = await reservePort();
/** The configs of the pages whose workers do not run by default. */
const CONFIGS = {
  http: { workers: [{ name: "iii-state" }, { name: "iii-queue" }, { name: "iii-http", config: { port: HTTP_PORT } }] },
  pubsub: { workers: [{ name: "iii-pubsub" }] },
  streams: { workers: [{ name: "iii-stream", config: { port: 0 } }] },
};
const RUNNABLE_PAGES = [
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

/** A block with an import starts a program, and the blocks after it continue that program. */
function programsOf(page) {
  const programs = [];
  for (const [, language, code] of read(`docs/${page}.md`).matchAll(/^```([jt]s)\n(.*?)^```/gms)) {
    if (/^import /m.test(code)) programs.push({ page, language, code });
    else programs.at(-1).code += code;
  }
  return programs;
}

function typeErrorsIn(file) {
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    skipLibCheck: true,
    types: ["node"],
    typeRoots: [pathOf("../node_modules/@types")],
  };
  const program = ts.createProgram([file], options);
  return ts
    .getPreEmitDiagnostics(program, program.getSourceFile(file))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "));
}

test.each(RUNNABLE_PAGES.flatMap(programsOf))(
  "the $language example of $page runs, and prints what its comments say",
  async ({ page, language, code }) => {
    const cwd = folderForTest();
    symlinkSync(pathOf("node_modules"), join(cwd, "node_modules"));
    const source = /^const iii = registerWorker/m.test(code) ? `${code}\nawait iii.shutdown();` : code;
    writeFileSync(join(cwd, "example.mts"), source);
    if (language === "ts") expect(typeErrorsIn(join(cwd, "example.mts"))).toEqual([]);
    writeFileSync(
      join(cwd, "example.mjs"),
      ts.transpile(source, { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 }),
    );
    const { url } = await engineForTest({ config: CONFIGS[page] });
    const env = { III_URL: url, SITE: `http://127.0.0.1:${HTTP_PORT}` };
    const { stdout, ...end } = await nodeForTest(["example.mjs"], { cwd, env }).ended;
    expect(end).toEqual({ code: 0, stderr: "" });
    const promised = [...code.matchAll(/console\.log\(.*; \/\/ (.+)/g)].map(([, line]) => line);
    expect(stdout.split("\n")).toEqual(expect.arrayContaining(promised));
  },
);

test("the README's first example is the profile service", () => {
  expect(/```js\n(.*?)```/s.exec(read("README.md"))[1]).toBe(read("examples/profile-service/index.js"));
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
