// npm run bench -- [compare | growth | http | migration | shards | workflows] [--only REGEX] [--runs 3] [--seconds 2]
// npm run bench -- [compare | workflows] [--tries 1]
// npm run bench -- sleeping [--only REGEX] [--size 1000000] [--runs 3] [--seconds 2]
// npm run bench -- sustained [--only REGEX] [--minutes 10] [--hold-transaction]
import { arch, availableParallelism, platform } from "node:os";
import { parseArgs } from "node:util";
import { compare } from "./compare.mjs";
import { growth } from "./growth.mjs";
import { http } from "./http.mjs";
import { migration } from "./migration.mjs";
import { shards } from "./shards.mjs";
import { sleeping } from "./sleeping.mjs";
import { sustained } from "./sustained.mjs";
import { workflows } from "./workflows.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: text(),
    runs: text("3"),
    seconds: text("2"),
    tries: text("1"),
    minutes: text("10"),
    size: text("1000000"),
    "hold-transaction": { type: "boolean" },
  },
});
async function usual(options) {
  await compare(options);
  if (options.only.test("http")) await http(options);
  if (options.only.test("workflows")) await workflows(options);
}
const SUITES = { compare, growth, http, migration, shards, sleeping, sustained, workflows };
const DEFAULT_ONLY = { sleeping: "file", sustained: "^postgres job$" };
const suite = positionals[0] ? SUITES[positionals[0]] : usual;
if (!suite) throw new Error(`The suites are: ${Object.keys(SUITES).join(", ")}.`);

console.log(`Node ${process.version}, ${platform()} ${arch()}, ${availableParallelism()} cores`);
await suite({
  only: new RegExp(values.only ?? DEFAULT_ONLY[positionals[0]] ?? ""),
  minutes: Number(values.minutes),
  holdsTransaction: values["hold-transaction"],
  size: Number(values.size),
  runs: Number(values.runs),
  seconds: Number(values.seconds),
  tries: Number(values.tries),
});
