import { calmest, describeStolen } from "./calm.mjs";
import { median, rateAndCpu } from "./measure.mjs";
import { STEPS } from "./processes/runs.mjs";
import { Rig } from "./rig.mjs";
import { figure, printTable, ratio, withSpread } from "./table.mjs";

/** The pool at which DBOS is fastest. */
const DBOS_POOL = 4;
const LONE_RUNS = 100;
const LONG_RUN = 10_000;
/** A step's cost is the median over this many, from that step on. */
const WINDOW = 200;

/** The goals are ratios to DBOS: the least for steps per second, and the most for the time of one run alone. */
const GOALS = { file: { rate: 12, alone: 2 / 3 }, redis: { rate: 7 }, postgres: { rate: 5 } };
const ROLES = ["engine", "worker", "server"];

/** An engine with workflows, and one application. */
export async function deployWorkflows(rig, backend) {
  const { workers } = await rig.config(backend);
  const engine = await rig.engineWith({ workers: [...workers, { name: "iii-workflow" }] });
  return { engine, sender: await rig.process("workflows", "worker", { url: engine.url }), warmUp: 3000 };
}

async function deployDbos(rig) {
  const { url } = await rig.postgres();
  return { sender: await rig.process("dbos", "worker", { url, pool: DBOS_POOL }), warmUp: 300 };
}

async function measureLongRun({ sender }) {
  const times = await sender("timeSteps", LONG_RUN + WINDOW);
  const costAt = (step) =>
    median(times.slice(step, step + WINDOW).map((time, index) => time - times[step + index - 1]));
  return { early: costAt(10), late: costAt(LONG_RUN) };
}

function measure(name, { seconds, hasLongRun }) {
  return Rig.run(async (rig) => {
    const system = name === "DBOS" ? await deployDbos(rig) : await deployWorkflows(rig, name);
    const { rate, ...cpu } = await rateAndCpu(rig, system, seconds);
    // The first half compiles the code that a flood runs only once per batch.
    const alone = median((await system.sender("trickle", 2 * LONE_RUNS, 0)).slice(LONE_RUNS));
    const perStep = Object.fromEntries(ROLES.map((role) => [role, (cpu[role] ?? 0) / STEPS]));
    return {
      rate: rate * STEPS,
      alone,
      ...perStep,
      ...(hasLongRun && name !== "DBOS" && (await measureLongRun(system))),
    };
  });
}

function printResults(results) {
  const samplesOf = (name, figureName) => results.get(name).map((result) => result[figureName]);
  const against = (name, figureName) => {
    if (name === "DBOS" || !results.has("DBOS")) return "";
    const [own, other, goal] = [samplesOf(name, figureName), samplesOf("DBOS", figureName), GOALS[name][figureName]];
    const excess = median(own) / median(other) - goal;
    const isMissed = figureName === "rate" ? excess < 0 : excess > 0;
    return ratio(own, other) + (goal ? ` (goal ${Number(goal.toFixed(2))}×${isMissed ? ": missed" : ""})` : "");
  };
  printTable(
    ["Workflows", "Steps/s", "To DBOS", "Ms of one run alone", "To DBOS", "Engine µs", "Worker µs", "Server µs"],
    [...results.keys()].map((name) => [
      name,
      ...["rate", "alone"].flatMap((each) => [withSpread(samplesOf(name, each)), against(name, each)]),
      ...ROLES.map((role) => median(samplesOf(name, role))).map((micros) => (micros < 0.5 ? "" : micros.toFixed(0))),
    ]),
  );
  printTable(
    ["One long run", "Ms of step 10", `Ms of step ${LONG_RUN.toLocaleString("en-US")}`, "Ratio"],
    [...results].flatMap(([name, [{ early, late }]]) =>
      early ? [[name, figure(early), figure(late), ratio([late], [early])]] : [],
    ),
  );
}

/** Workflows of ten empty steps, beside DBOS. Each round starts every system afresh. */
export async function workflows({ only, runs, seconds, tries }) {
  const names = ["DBOS", ...Object.keys(GOALS)].filter((name) => only.test(`${name} workflows`));
  const results = new Map(names.map((name) => [name, []]));
  for (let round = 1; round <= runs; round++) {
    for (const [name, samples] of results) {
      const figures = await calmest(tries, () => measure(name, { seconds, hasLongRun: round === 1 }));
      samples.push(figures);
      console.error(`Round ${round}: ${name} workflows: ${figure(figures.rate)} steps/s, ${describeStolen(figures)}`);
    }
  }
  printResults(results);
}
