import { randomInt } from "node:crypto";
import { Command, InvalidArgumentError, Option } from "commander";
import { runPowerLoss, strace } from "./power/run.mjs";
import { BACKENDS, FURTHER_KINDS } from "./runner/backends.mjs";
import { FAULTS, faultsOf } from "./runner/faults.mjs";
import { runChaos } from "./runner/run.mjs";
import { judge } from "./verdict.ts";

function count(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

const names = Object.keys(BACKENDS);
const faultNames = [...new Set(FAULTS.map(({ name }) => name))];
const command = new Command("npm run chaos --")
  .description("Runs a workload under faults, and checks its history against the guarantees.")
  .addOption(new Option("--backend <names...>", "rabbitmq keeps its state in Redis").choices(names).default(names))
  .option("--faults <count>", "faults per backend", count, 50)
  .option("--minutes <count>", "starts no further fault on a backend after this long", count)
  .option("--seed <text>", "fixes the faults and the choices of the workload (default: random)")
  .addOption(new Option("--only <faults...>", "inflicts no other faults").choices(faultNames))
  .addOption(new Option("--without <kinds...>", "leaves these out of the workload").choices(FURTHER_KINDS))
  .option("--default-leases", "leaves leases, call timeouts and heartbeats at their defaults")
  .option("--keep", "keeps the history and the logs of a run that passes, too")
  .option("--check <folder>", "checks a kept run again, and runs nothing")
  .option("--power-cuts <count>", "simulates power loss on the file adapter, in place of the other faults", count)
  .parse();
const {
  backend: backends,
  faults,
  minutes,
  seed = String(randomInt(1e9)),
  keep,
  check,
  powerCuts,
  only,
  without,
  defaultLeases,
} = command.opts();

function conclude({ hasPassed, report }) {
  console.log(`${report}\n`);
  if (!hasPassed) process.exitCode = 1;
}

function onRound(round) {
  console.log(
    `Round ${round[0].round}: ${round.map(({ fault, target }) => `${fault.name} (${target.name})`).join(", ")}`,
  );
}

async function cutPower() {
  if (!strace) command.error("Simulating power loss needs Linux and strace.");
  const { checked, acknowledged, faults, folder } = await runPowerLoss({ seed, cuts: powerCuts });
  const hasPassed = faults.length === 0;
  const lines = [`${hasPassed ? "Passed" : "FAILED"}: ${checked} power cuts, ${acknowledged} operations, seed ${seed}`];
  if (!hasPassed) lines.push(...faults.slice(0, 10), `The files are in ${folder}`);
  return { hasPassed, report: lines.join("\n") };
}

if (check) conclude(await judge(check));
else if (powerCuts) conclude(await cutPower());
else {
  const absent = backends.find((name) => !BACKENDS[name].isAvailable);
  if (absent) command.error(`The servers for ${absent} are not installed. Install them, or choose with --backend.`);
  const spared = backends.find((name) => faultsOf(BACKENDS[name], only).length === 0);
  if (spared) command.error(`None of the faults in --only applies to ${spared}. Choose the others with --backend.`);
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupted.abort());
  for (const backend of backends) {
    console.log(`Running ${faults} faults on ${backend}, with seed ${seed}`);
    const verdict = await runChaos({
      backend,
      faults,
      minutes,
      seed,
      only,
      without,
      timing: defaultLeases ? "default" : "short",
      keeps: keep,
      onRound,
      signal: interrupted.signal,
    });
    if (keep) console.log(`Kept in ${verdict.folder}`);
    conclude(verdict);
  }
}
