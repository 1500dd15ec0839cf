import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import { batchProducer, consumer, producer } from "./workload.mjs";

const FETCH_SIZE = 500;
const IDLE_PAUSE_MS = 20;

async function connect({ url, pool }) {
  const boss = await new PgBoss({ connectionString: url, max: pool, schedule: false }).start();
  await boss.createQueue("bench");
  return boss;
}

export async function sender(options) {
  const boss = await connect(options);
  return options.isBatched
    ? batchProducer((payloads) => boss.insert(payloads.map((data) => ({ name: "bench", data }))))
    : producer((payload) => boss.send("bench", payload));
}

/** Its own `work` fetches at most twice a second, so this loop is faster. */
export async function worker(options) {
  const boss = await connect(options);
  const { handle, methods } = consumer();
  async function work() {
    for (;;) {
      const jobs = await boss.fetch("bench", { batchSize: FETCH_SIZE, priority: false });
      await Promise.all(jobs.map(({ data }) => handle(data)));
      const ids = jobs.map(({ id }) => id);
      if (ids.length > 0) await boss.complete("bench", ids);
      if (ids.length < FETCH_SIZE) await sleep(IDLE_PAUSE_MS);
    }
  }
  void work();
  return methods;
}
