import { rateOf, warmUp } from "./measure.mjs";
import { Rig } from "./rig.mjs";
import { SYSTEMS } from "./systems.mjs";
import { figure, printTable, ratio } from "./table.mjs";

/** Floods follow one another with no pause. Each is sized from the last, so no backlog builds up across them. */
async function ratesByPeriod(name, pair, firstRate, { minutes, seconds }) {
  const periods = Math.max(Math.round(minutes), 2);
  const periodMs = (minutes * 60_000) / periods;
  const startedAt = performance.now();
  const measured = [];
  for (let rate = firstRate; measured.length < periods; ) {
    const from = performance.now();
    let items = 0;
    do {
      const count = Math.ceil(rate * seconds);
      rate = await rateOf(pair, count);
      items += count;
    } while (performance.now() < startedAt + (measured.length + 1) * periodMs);
    measured.push((items * 1000) / (performance.now() - from));
    console.error(`${name}, period ${measured.length} of ${periods}: ${figure(measured.at(-1))}/s`);
  }
  return measured;
}

/** Whether a rate lasts: that of each minute under full load, and the last over the first. */
export async function sustained({ only, holdsTransaction, ...timing }) {
  const rows = [];
  for (const [name, start] of Object.entries(SYSTEMS).filter(([each]) => only.test(each))) {
    const measured = await Rig.run(async (rig) => {
      const pair = await start(rig);
      const firstRate = await warmUp(pair);
      if (holdsTransaction) await rig.holdTransaction();
      return ratesByPeriod(name, pair, firstRate, timing);
    });
    rows.push([name, measured.map(figure).join("; "), ratio(measured.slice(-1), measured.slice(0, 1))]);
  }
  printTable(["System", "Per second, in each minute", "Last over first"], rows);
}
