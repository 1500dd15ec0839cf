import { describe, expect, test } from "vitest";
import { fail } from "../../../../../test-support/test-engine.ts";
import { hasBrowser, useBrowser } from "../../../test-support/browser.ts";
import { consoleEngine } from "../../../test-support/console-engine.ts";

const ONE_ATTEMPT = {
  queue_configs: { pay: { max_retries: 1, concurrency: 1 } },
  subscriber_defaults: { max_retries: 1 },
};

describe.skipIf(!hasBrowser)("queues in the browser", () => {
  const open = useBrowser();

  test("the first screen goes from empty, to what is stuck and why, to nothing stuck", async () => {
    const { url, worker } = await consoleEngine({ queue: { queue_configs: { default: { max_retries: 1 } } } });
    const { shows, press, confirm, page } = await open(url);
    await shows("waits for its first worker");
    await shows("Nothing survives a restart.");
    await page.getByRole("link", { name: "default" }).waitFor();

    const { record, enqueue } = worker();
    let isBroken = true;
    const charged = record("charge", () => isBroken && fail("The API key has expired"));
    await Promise.all([enqueue("default", "charge", 1), enqueue("default", "resize", 2)]);
    await shows('No worker has the function "resize"');
    await shows("The API key has expired");

    isBroken = false;
    record("resize");
    await press("Redrive all…");
    await confirm("Redrive");
    await shows("Nothing is stuck");
    expect(charged).toEqual([1, 1]);
    await page.locator(".chart path.done[d^=M]").waitFor({ state: "attached" });
  });

  test("dead letters are paged, linked to, and redriven or discarded singly and together", async () => {
    const { url, worker, inbox } = await consoleEngine({ queue: ONE_ATTEMPT });
    const { record, enqueue } = worker();
    const charged = record("charge", ({ n }) => charged.length <= 27 && fail(`declined ${n}.`));
    for (let n = 1; n <= 27; n++) await enqueue("pay", "charge", { n, id: 9007199254740993n });
    await expect.poll(() => inbox("pay")).toMatchObject({ dead: 27 });
    const { page, shows, press, confirm, follow, downloaded } = await open(url, "#/queues?name=pay");

    await follow("Next");
    await page.locator(".jobs").getByRole("button", { name: "declined 1." }).click();
    await page.reload();
    await shows("Stack trace");
    await shows('"id": 9007199254740993');
    expect(await downloaded("Download payload (29 B)")).toBe('{"n":1,"id":9007199254740993}');
    await press("Discard…");
    await confirm("Discard");
    await shows("Discarded 1 dead letter.");

    await shows("is already gone");
    await follow("First");
    await shows("declined 27.");
    for (const row of [0, 1]) await page.locator(".jobs").getByRole("checkbox").nth(row).check();
    await press("Redrive 2 selected");
    await expect.poll(() => charged.slice(27).map(({ n }) => n)).toEqual([26, 27]);

    await press("Discard all…");
    await confirm("Go back");
    expect(await inbox("pay")).toMatchObject({ dead: 24 });
    await press("Discard all…");
    await confirm("Discard");
    await shows("No dead letters");
  });

  test("one binding of a topic is paused, purged and removed without touching the other", async () => {
    const { url, worker, engine } = await consoleEngine();
    const away = worker();
    for (const id of ["audit", "notify"]) {
      away.record(id);
      away.bind("durable:subscriber", id, { topic: "orders" });
    }
    const bindings = async () =>
      (await engine.call("engine::queue::overview")).inboxes.filter(({ kind }) => kind === "topic");
    await expect.poll(bindings).toHaveLength(2);
    await away.iii.shutdown();
    await expect.poll(bindings).toMatchObject([{ served: false }, { served: false }]);
    for (const data of ["first", "second"]) await engine.call("iii::durable::publish", { topic: "orders", data });

    const { page, shows, press, confirm, follow } = await open(url);
    await shows('Start the worker that registers "audit"');
    await follow("Inspect orders");
    await page.getByRole("button", { name: "first" }).click();
    await press("Cancel job…");
    await confirm("Cancel job");
    await shows("Cancelled the job.");
    await press("Pause");
    await shows("Resume");
    await press("Purge…");
    await shows("Purge 1 job from the subscription of audit to orders?");
    await confirm("Purge");
    await shows("Purged 1 job.");
    await press("Remove binding…");
    await confirm("Remove");
    await shows("Queues and triggers");
    expect(await bindings()).toMatchObject([{ function_id: "notify", waiting: 2, paused: false }]);
  });

  /** Each job fails for good, with its payload as the error. */
  async function withDeadLetters(errors, path = "#/queues?name=pay") {
    const served = await consoleEngine({ queue: ONE_ATTEMPT });
    const { record, enqueue } = served.worker();
    const handler = { run: fail };
    record("charge", (error) => handler.run(error));
    async function kill(more) {
      const { dead = 0 } = (await served.inbox("pay")) ?? {};
      for (const error of more) await enqueue("pay", "charge", error);
      await expect.poll(() => served.inbox("pay")).toMatchObject({ dead: dead + more.length });
    }
    await kill(errors);
    return { ...served, ...(await open(served.url, path)), handler, kill };
  }

  test("dead letters are grouped by error, and an action covers only those that it counted", async () => {
    const errors = [...Array(28).fill("declined"), "timeout", "timeout", "timeout"];
    const { inbox, handler, kill, page, shows, press, confirm, follow } = await withDeadLetters(errors, "");
    await shows(/28 ×\s+declined\s+3 ×\s+timeout/);
    await follow("Inspect pay");
    await press("Discard… timeout");
    await shows("Discard 3 dead letters of pay?");
    await kill(["timeout"]);
    await confirm("Discard");
    await shows(/28 ×\s+declined.*1 ×\s+timeout/s);

    await follow("Next");
    await expect.poll(() => page.locator(".jobs > li").count()).toBe(4);
    await press("Redrive all…");
    await shows("Redrive 29 dead letters of pay?");
    await kill(["late"]);
    handler.run = () => {};
    await confirm("Redrive");
    await expect.poll(() => inbox("pay")).toMatchObject({ dead: 1, waiting: 0 });
    await page.locator(".jobs").getByText("late", { exact: true }).waitFor();
  });

  test("what someone else does to open or selected dead letters shows, and no tick outlives a redrive", async () => {
    const { engine, handler, page, shows, showsUnprompted, press, confirm } = await withDeadLetters(["old", "old"]);
    const rows = page.locator(".jobs");
    await rows.getByRole("checkbox").first().check();
    await rows.getByRole("button", { name: "old" }).last().click();
    handler.run = () => fail("new");
    await engine.call("iii::queue::redrive", { queue: "pay" });
    await showsUnprompted(/2 ×\s+new/);
    await expect.poll(() => rows.locator(".job-summary > span").allInnerTexts()).toEqual(["new", "new"]);
    expect(await rows.getByRole("checkbox", { checked: true }).count()).toBe(0);

    await press("Discard…", rows);
    await engine.call("iii::queue::discard", { queue: "pay" });
    await confirm("Discard");
    await shows("That dead letter was already gone.");
    await shows("That job is already gone");
  });

  test("a double click pauses, a purge spares later jobs, and leaving closes the question", async () => {
    const { url, worker, inbox } = await consoleEngine();
    const { enqueue } = worker();
    const add = (count) => Promise.all(Array.from({ length: count }, (_, n) => enqueue("pay", "absent", n)));
    await add(4);
    const { page, shows, press, confirm, follow } = await open(url, "#/queues");
    await follow("pay");
    await page.getByRole("button", { name: "Pause" }).hover();
    await page.mouse.down();
    await page.mouse.up();
    await shows("Resume");
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    await press("Purge…");
    await shows("Purge 4 jobs from pay?");
    await add(20);
    await confirm("Purge");
    await shows("Purged 4 jobs.");
    expect(await inbox("pay")).toMatchObject({ waiting: 20, paused: true });

    await press("Purge…");
    await shows("Purge 20 jobs from pay?");
    await page.goBack();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect(await inbox("pay")).toMatchObject({ waiting: 20 });
  });

  test("a queue opens on the jobs that it has, one that is gone has no buttons, and the focus stays near", async () => {
    const { url, engine, worker } = await consoleEngine();
    const later = (data) => worker().enqueue("pay", "absent", data, { delay_ms: 3_600_000 });
    const [message_id] = await Promise.all([later("first"), later("second")]);
    const { page, shows, stopsShowing, confirm } = await open(url, "#/queues?name=pay");
    await page.getByRole("button", { name: "second" }).click();
    await page.getByRole("button", { name: "Cancel job…" }).press("Enter");
    await confirm("Cancel job");
    await shows("That job is already gone");
    expect(await page.evaluate(() => document.activeElement.textContent)).toMatch(/^Waiting.*"first"/s);

    await page.getByRole("button", { name: "first" }).click();
    await shows("Cancel job…");
    await engine.call("iii::queue::cancel_job", { queue: "pay", message_id });
    await stopsShowing("Cancel job…");
  });

  test("thousands of queues are drawn a page at a time, and found and purged by keyboard", async () => {
    const { url, engine, inbox } = await consoleEngine();
    const action = (n) => ({ action: { type: "enqueue", queue: `q-${n}` } });
    await Promise.all(Array.from({ length: 2000 }, (_, n) => engine.call("run", n, action(n))));
    const { page, shows } = await open(url, "#/queues");
    await shows("1–50 of 2,001");
    expect(await page.locator("tbody tr").count()).toBe(50);

    const focused = () => page.evaluate(() => document.activeElement.textContent);
    const tabTo = async (text) => {
      for (let tabs = 0; tabs < 20 && (await focused()) !== text; tabs++) await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
    };
    await page.keyboard.type("/q-1999");
    await expect.poll(() => page.locator("tbody tr").count()).toBe(1);
    await tabTo("q-1999");
    await shows("Purge…");
    await tabTo("Purge…");
    await expect.poll(focused).toBe("Go back");
    await page.keyboard.press("Escape");
    await page.getByRole("dialog", { includeHidden: true }).waitFor({ state: "detached" });
    expect(await focused()).toBe("Purge…");
    await page.keyboard.press("Enter");
    await expect.poll(focused).toBe("Go back");
    await tabTo("Purge");
    await expect.poll(() => inbox("q-1999")).toMatchObject({ waiting: 0 });
  });
});
