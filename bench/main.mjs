// npm run bench -- [compare | growth | http | migration | shards] [--only REGEX] [--runs 3] [--seconds 2]
// npm run bench -- sustained [--only REGEX] [--minutes 10] [--hold-transaction]
import { arch, availableParallelism, platform } from "node:os";
import { parseArgs } from "node:util";
import { compare } from "./compare.mjs";
import { growth } from "./growth.mjs";
import { http } from "./http.mjs";
import { migration } from "./migration.mjs";
import { shards } from "./shards.mjs";
import { sustained } from "./sustained.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: text(),
    runs: text("3"),
    seconds: text("2"),
    minutes: text("10"),
    "hold-transaction": { type: "boolean" },
  },
});
async function usual(options) {
  await compare(options);
  if (options.only.test("http")) await http(options);
}
const suite = positionals[0] ? { compare, growth, http, migration, shards, sustained }[positionals[0]] : usual;
if (!suite) throw new Error("The suites are compare, growth, http, migration, shards and sustained.");

console.log(`Node ${process.version}, ${platform()} ${arch()}, ${availableParallelism()} cores`);
await suite({
  only: new RegExp(values.only ?? (suite === sustained ? "^postgres job$" : "")),
  minutes: Number(values.minutes),
  holdsTransaction: values["hold-transaction"],
  runs: Number(values.runs),
  seconds: Number(values.seconds),
});
