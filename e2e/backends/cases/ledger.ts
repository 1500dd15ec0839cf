import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { openLedger } from "../../../examples/ledger/ledger.js";
import { connect } from "../../support/clients.ts";
import { nodeForTest, pathOf } from "../../support/processes.ts";
import { range } from "../../support/steps.ts";
import { SHORT_LEASE } from "../backends.ts";

const { queue_configs } = parse(readFileSync(pathOf("../examples/ledger/config.yaml"), "utf8")).workers[1].config;
const ACCOUNTS = ["a", "b", "c", "d", "e"];
const OPENING_BALANCE = 300;
const PER_ROUND = 40;
const KILLS = ["worker", "engine", "worker", "engine"];

const transferOf = (n) => ({
  id: `t${n}`,
  from: ACCOUNTS[n % 5],
  to: ACCOUNTS[(n * n + 1) % 5],
  amount: 1 + ((n * 37) % 50),
});

export function ledgerCases(backend) {
  test("balances are exact after the worker and the engine are killed in mid-transfer", {
    timeout: 180_000,
  }, async () => {
    const [engine] = await backend.engines(1, { queue_configs, timing: SHORT_LEASE });
    const { iii, stats, call } = connect(engine);
    const { balances, transfers, request } = openLedger(iii);
    await Promise.all(ACCOUNTS.map((account) => balances.set(account, OPENING_BALANCE)));
    const startWorker = () => nodeForTest([pathOf("../examples/ledger/worker.js")], { env: { III_URL: engine.url } });
    const insist = async (transfer) => await expect.poll(() => request(transfer)).toBeDefined();

    let worker = startWorker();
    for (const [round, victim] of KILLS.entries()) {
      let onDebit;
      const debited = new Promise((resolve) => (onDebit = resolve));
      const watch = await transfers.watch({ onChange: ({ value }) => value === "debited" && onDebit() });
      const requests = range(PER_ROUND).map((index) => insist(transferOf(round * PER_ROUND + index)));
      await debited;
      if (victim === "engine") await engine.restart("SIGKILL");
      else worker = (await worker.end("SIGKILL")) && startWorker();
      watch.stop();
      await Promise.all(requests);
      await expect.poll(() => call("engine::status")).toMatchObject({ ready: true });
    }

    const statuses = async () => new Set(await call("state::list", { scope: "transfers" }));
    await expect.poll(statuses, { timeout: 90_000, interval: 100 }).toEqual(new Set(["settled", "declined"]));
    await expect.poll(() => stats("ledger")).toMatchObject({ depth: 0, dlq_depth: 0 });
    const expected = Object.fromEntries(ACCOUNTS.map((account) => [account, OPENING_BALANCE]));
    for (const { id, from, to, amount } of range(KILLS.length * PER_ROUND).map(transferOf)) {
      if ((await transfers.get(id)) === "declined") continue;
      expected[from] -= amount;
      expected[to] += amount;
    }
    expect(await call("state::list", { scope: "balances" })).toEqual(Object.values(expected));
  });
}
