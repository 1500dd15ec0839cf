import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { addressOf, BIN } from "../test-support/engine-process.mjs";
import { reservePort } from "../test-support/ports.ts";
import { folderForTest, nodeForTest, pathOf } from "./support/processes.ts";

const PAGE = readFileSync(pathOf("../docs/tutorial.md"), "utf8");
const BLOCKS = [...PAGE.matchAll(/^```(ts|diff|console)\n(.*?)^```/gms)];
const TSX = ["--import", pathToFileURL(createRequire(BIN).resolve("tsx")).href];

/** The arguments for Node that do what a command of the page does. */
function argumentsOf(command) {
  const meanings = { npx: [process.execPath], iii: [BIN], tsx: TSX };
  const [, ...words] = command.split(" ");
  return words.flatMap((word) => meanings[word] ?? word.replaceAll("'", ""));
}

/** `…` stands for any text. The widths of columns differ with the times in them. */
function patternOf(output) {
  const escaped = output.trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const loose = escaped.replace(/\s*…\s*/g, ".*").replace(/ +/g, " +");
  return new RegExp(`^${loose}\\s*$`, "s");
}

// The install is left to `npm run test:install`, so the project uses the checkout's packages.
test("the tutorial can be followed, and each command prints what it says", { timeout: 180_000 }, async () => {
  const cwd = join(folderForTest(), "shop");
  const port = await reservePort();
  const env = { III_PORT: String(port), III_URL: `ws://127.0.0.1:${port}`, PATH: process.env.PATH };
  const start = (command) => nodeForTest(argumentsOf(command), { cwd, env });
  const read = (name) => readFileSync(join(cwd, name), "utf8");

  expect(await nodeForTest([BIN, "init", cwd]).ended).toMatchObject({ code: 0 });
  symlinkSync(pathOf("node_modules"), join(cwd, "node_modules"));
  writeFileSync(join(cwd, "config.yaml"), read("config.yaml").replace("iii-console", "$&\n    config: { port: 0 }"));

  let engine;
  let worker;

  async function follow(command, output) {
    if (command === "npx iii") {
      await Promise.all([worker?.end("SIGKILL"), engine?.end("SIGKILL")]);
      engine = start(command);
      await addressOf(engine);
    } else if (command === "npx tsx worker.ts") {
      await worker?.end("SIGINT");
      worker = start(command);
      await worker.prints(output);
    } else {
      const run = () => start(command).ended.then(({ code, stdout, stderr }) => ({ code, shown: stdout || stderr }));
      const expected = { code: 0, shown: expect.stringMatching(patternOf(output)) };
      // A reader types more slowly than the worker works.
      if (/ (start|show|status) /.test(command)) await expect.poll(run, { interval: 500 }).toMatchObject(expected);
      else expect(await run(), command).toMatchObject(expected);
    }
  }

  function apply(diff) {
    const before = diff.replace(/^\+.*\n/gm, "").replace(/^ /gm, "");
    const name = ["workflow.ts", "workflow.test.ts"].find((candidate) => read(candidate).includes(before));
    expect(name, `the file that has ${before}`).toBeDefined();
    writeFileSync(join(cwd, name), read(name).replace(before, diff.replace(/^[+ ]/gm, "")));
  }

  const bare = (code) => code.replace(/^\s*\/\/.*$/gm, "").replace(/\s+/g, " ");
  for (const [, language, text] of BLOCKS) {
    if (language === "ts") expect(bare(read("workflow.ts"))).toContain(bare(text));
    else if (language === "diff") apply(text);
    else
      for (const [, command, output] of text.matchAll(/^\$ (.+)\n((?:(?!\$ ).*\n)*)/gm)) await follow(command, output);
  }
});
