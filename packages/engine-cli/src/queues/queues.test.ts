import { split } from "shlex";
import { expect, test } from "vitest";
import { fail } from "../../../../test-support/test-engine.ts";
import { run } from "../../test-support/in-process.ts";
import { cli, servedEngine, values } from "../../test-support/served-engine.ts";

const inbox = async (name) => (await values("queue list")).find((each) => each.name === name);

/** Runs a command that another one suggested. */
const follow = (command, ...more) => run([...split(command).slice(1), ...more]);

async function withDeadLetters(adapter, queue = "mail") {
  const served = await servedEngine(adapter);
  const health = { isBroken: true };
  const runs = served.record("send", (data) => health.isBroken && fail(`NO_RETRY: no user ${data}\u001b[2J`));
  const ids = [];
  for (const data of [1, 2, 3]) ids.push(await served.enqueue(queue, "send", data));
  await expect.poll(async () => (await inbox(queue)).dead).toBe(3);
  return { ...served, ids, health, runs };
}

test("a queue with no worker names the function, and its jobs can be listed and purged", async () => {
  const { enqueue } = await servedEngine();
  await Promise.all([enqueue("img", "resize", 2n ** 63n + 1n), enqueue("img", "resize", 2, { delay_ms: 3_600_000 })]);
  const { stdout } = await cli("queue list");
  expect(stdout).toMatch(/^img +queue +1 +1 +0 +0 +\S+ +no worker$/m);
  expect(stdout).toContain('No worker has the function "resize": 1 job waiting and 1 delayed. The oldest has');
  expect(await values("queue jobs img")).toMatchObject([{ data: 2n ** 63n + 1n }, { status: "delayed" }]);
  expect(await cli("queue purge img")).toMatchObject({ code: 4, stderr: expect.stringMatching(/2 jobs.*--yes/) });
  expect(await values("queue purge img --yes")).toEqual([{ queue: "img", purged: 2 }]);
  expect(await values("queue jobs img")).toEqual([]);
});

test("a renamed function gets the backlog of its old id", async () => {
  const { enqueue, record } = await servedEngine();
  const runs = record("scale");
  await enqueue("img", "resize", 1);
  expect((await cli("queue reassign img resize scale")).stdout).toBe(
    'Handed 1 job in the queue "img" from "resize" to "scale".\n',
  );
  await expect.poll(() => runs).toEqual([1]);
});

test("a pause and a retry are explained, and the suggested command ends the pause", async () => {
  const { enqueue, record } = await servedEngine();
  const runs = record("f", (data) => data === "bad" && fail("RETRY_AFTER 600000: busy"));
  await enqueue("q", "f", "bad");
  await expect.poll(async () => (await inbox("q")).delayed).toBe(1);
  await cli("queue pause q");
  await enqueue("q", "f", "good");
  const { problems } = await inbox("q");
  expect(problems).toMatchObject([{ code: "paused" }, { code: "retrying", cause: expect.stringContaining("busy") }]);
  expect(runs).toEqual(["bad"]);
  await follow(problems[0].remedies[0].command);
  await expect.poll(() => runs).toEqual(["bad", "good"]);
});

test("a history is searched by function and tags, and a job shows its attempts", async () => {
  const { enqueue, record } = await servedEngine("memory", { mail: { history: "1h", backoff_ms: 0 } });
  const runs = record("send", () => (runs.length === 1 ? fail("busy") : "sent"));
  const id = await enqueue("mail", "send", 1, { tags: ["eu", "order:1"] });
  await enqueue("mail", "send", 2, { tags: ["eu"] });
  await expect.poll(() => values("queue history mail --function send")).toHaveLength(2);
  expect((await cli("queue history mail --tag eu --tag order:1")).stdout).toMatch(
    /^ID.*\n.* done +send .* eu order:1 +1\n$/,
  );
  expect((await cli(`queue job mail ${id}`)).stdout).toMatch(/"sent"\n\nATTEMPT.*\n +1 .* busy\n +2 .* done\n$/);
  expect(await cli("queue job mail nope")).toMatchObject({ code: 3, stderr: expect.stringContaining("queue history") });
  expect((await cli("queue history mial")).code).toBe(3);
});

test.each([
  "queue jobs mial",
  "queue pause mial",
  "queue purge mial -y",
  "dlq list mial",
  "dlq redrive mial --all",
  "bindings remove x -y",
])("%s is not found", async (line) => {
  await servedEngine();
  expect(await cli(line)).toEqual({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/To see them: iii \w+ list\n$/),
  });
});

test.each(["memory", "limited"])("dead letters are listed, discarded and redriven on %s", async (adapter) => {
  const { ids, health, runs } = await withDeadLetters(adapter);
  expect((await values("dlq list")).map(({ message_id }) => message_id)).toEqual(ids.toReversed());
  expect((await cli("dlq list mail --limit 1")).stdout).toMatch(/^ID.*\n.* NO_RETRY: no user 3\\u001b\[2J +3\n$/);
  expect((await cli("dlq discard mail --yes")).code).toBe(2);
  expect(await cli("dlq discard mail --all")).toMatchObject({ code: 4, stderr: expect.stringContaining("3 now") });
  expect(await cli(`dlq discard mail ${ids[0]} nope --yes --json`)).toMatchObject({
    code: 3,
    stdout: '{"queue":"mail","discarded":1,"missing":["nope"]}\n',
  });
  health.isBroken = false;
  expect(await values(`dlq redrive mail ${ids[2]}`)).toMatchObject([{ redriven: 1 }]);
  expect(await values("dlq redrive mail --all")).toEqual([{ queue: "mail", redriven: 1 }]);
  await expect.poll(() => runs).toEqual([1, 2, 3, 3, 2]);
});

test("a suggested command works whatever the name, goes to the same engine, and has no token", async () => {
  const name = "-it's $(x)";
  const { url } = await withDeadLetters("memory", name);
  const [{ stuck }] = await values(`status --url ${url}/?token=hunter2 --token hunter2`);
  const { command } = stuck[0].problems[0].remedies[1];
  expect(split(command)).toEqual(["iii", "dlq", "redrive", "--all", "--url", `${url}/`, "--", name]);
  expect((await follow(command)).stdout).toMatch(/^Redrove 3 dead letters/);
});

test("a binding is removed only once no worker holds it, and its neighbour keeps its backlog", async () => {
  const { worker, publish } = await servedEngine();
  const holder = worker();
  for (const id of ["audit", "index"]) {
    holder.record(id);
    holder.bind("durable:subscriber", id, { topic: "orders" });
  }
  await holder.publish("other", 0);
  const [{ binding_id }] = await values("bindings list");
  expect(await cli(`bindings remove ${binding_id} -y`)).toMatchObject({
    code: 4,
    stderr: expect.stringMatching("holds"),
  });
  await holder.iii.shutdown();
  await expect.poll(async () => (await inbox("orders")).served).toBe(false);
  await publish("orders", 1);
  await publish("orders", 2);
  expect((await cli("bindings list")).stdout).toMatch(
    `${binding_id}  topic  orders      audit           2     0  no worker`,
  );
  expect((await cli("queue purge orders")).stderr).toMatch(/"audit" and .*"index": 4 jobs/);
  const { command } = (await inbox("orders")).problems[0].remedies[1];
  expect(await follow(command)).toMatchObject({ code: 4, stderr: expect.stringContaining("2 undelivered events") });
  expect(await values(`queue purge orders --binding ${binding_id} -y`)).toMatchObject([{ purged: 2 }]);
  expect((await follow(command, "--yes")).code).toBe(0);
  expect(await values("bindings list")).toMatchObject([{ function_id: "index", waiting: 2 }]);
});

test("a backend without job control gets advice, and its backlog is not called healthy", async () => {
  const { enqueue } = await servedEngine("limited");
  await enqueue("q", "absent", 1);
  expect((await inbox("q")).problems).toMatchObject([{ code: "backlog" }]);
  for (const [verb, advice] of [
    ["pause", /"limited" adapter cannot pause.*workers/],
    ["purge", /"limited" adapter cannot purge/],
    ["jobs", /iii dlq list q/],
  ]) {
    expect(await cli(`queue ${verb} q`)).toEqual({ code: 4, stdout: "", stderr: expect.stringMatching(advice) });
  }
});

test("dead letters are counted by error, and one error's are discarded", async () => {
  const { enqueue } = await withDeadLetters("limited");
  await enqueue("mail", "send", 2);
  await expect.poll(async () => (await inbox("mail")).dead).toBe(4);
  expect((await cli("dlq errors mail")).stdout).toMatch(/^ERROR ID.*\n\w{12} +2 .* no user 2/);
  const [{ error_id }] = await values("dlq errors mail");
  expect(await cli(`dlq discard mail --error ${error_id}`)).toMatchObject({
    stderr: expect.stringMatching(/no user 2.*: 2 now/),
  });
  expect(await values(`dlq discard mail --error ${error_id} --yes`)).toEqual([{ queue: "mail", discarded: 2 }]);
  expect((await cli(`dlq redrive mail --error ${error_id}`)).code).toBe(3);
  expect((await values("dlq list mail")).map(({ data }) => data)).toEqual([3, 1]);
});
