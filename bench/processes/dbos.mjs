import { runner, STEPS } from "./runs.mjs";

/** DBOS is a library, so this process and Postgres are all of it. */
export async function worker({ url, pool }) {
  // These could point it at a hosted service, a collector or another database. It reads some as it loads.
  for (const name of Object.keys(process.env)) if (/^(DBOS|PG)/.test(name)) delete process.env[name];
  const { DBOS } = await import("@dbos-inc/dbos-sdk");
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: url,
    systemDatabasePoolSize: pool,
    enableOTLP: false,
    runAdminServer: false,
    logLevel: "error",
  });
  const workflow = DBOS.registerWorkflow(async function steps() {
    let sum = 0;
    for (let step = 0; step < STEPS; step++) sum += await DBOS.runStep(async () => 1, { name: "step" });
    return sum;
  });
  await DBOS.launch();
  return runner(workflow);
}
