// npm run bench -- [compare | growth | migration] [--only REGEX] [--runs 3] [--seconds 2]
import { arch, availableParallelism, platform } from "node:os";
import { parseArgs } from "node:util";
import { compare } from "./compare.mjs";
import { growth } from "./growth.mjs";
import { migration } from "./migration.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: text(""), runs: text("3"), seconds: text("2") },
});
const suite = { compare, growth, migration }[positionals[0] ?? "compare"];
if (!suite) throw new Error("The suites are compare, growth and migration.");

console.log(`Node ${process.version}, ${platform()} ${arch()}, ${availableParallelism()} cores`);
await suite({ only: new RegExp(values.only), runs: Number(values.runs), seconds: Number(values.seconds) });
