import { expect, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { connect } from "../support/clients.ts";
import { engineForTest, nodeForTest } from "../support/processes.ts";

test("the manual's steps rename a function, and lose no job or event", async () => {
  const engine = await engineForTest();
  const cli = async (...args) => (await nodeForTest([BIN, ...args, "--url", engine.url]).ended).stdout;
  const { enqueue, set, call } = connect(engine);
  const handled = [];
  async function deploy(ids, previous) {
    const worker = connect(engine);
    for (const id of ids) {
      worker.listen("state", id, { scope: "users" }, (given) => handled.push(given.new_value ?? given));
    }
    await worker.registered();
    await previous?.iii.shutdown();
    return worker;
  }
  const first = await deploy(["mail::send"]);
  const late = await enqueue("mail", "mail::send", "old job", { delay_ms: 3_600_000 });

  const both = await deploy(["mail::send", "mail::deliver"], first);
  await set("users", "ada", "overlap");
  await enqueue("mail", "mail::deliver", "new job");
  await expect.poll(() => handled.toSorted()).toEqual(["new job", "overlap", "overlap"]);
  expect(await cli("queue", "jobs", "mail")).toContain("mail::send");
  await call("iii::queue::cancel_job", { queue: "mail", message_id: late });
  expect(await cli("queue", "jobs", "mail")).not.toContain("mail::send");

  await deploy(["mail::deliver"], both);
  await set("users", "ada", "after");
  await expect.poll(() => handled.slice(3)).toEqual(["after"]);
  const [id] = /\S+/.exec((await cli("bindings", "list")).split("\n").find((line) => line.includes("mail::send")));
  await cli("bindings", "remove", id, "--yes");
  expect(await cli("bindings", "list")).not.toContain("mail::send");
  expect(JSON.parse(await cli("status", "--json")).stuck).toEqual([]);
});
