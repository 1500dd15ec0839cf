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
    const { url, worker } = await consoleEngine({ queue: ONE_ATTEMPT });
    const { shows, press, confirm, page } = await open(url);
    await shows("waits for its first worker");
    await shows("Nothing survives a restart.");
    await page.getByRole("link", { name: "pay" }).waitFor();

    const { record, enqueue } = worker();
    let isBroken = true;
    const charged = record("charge", () => isBroken && fail("The API key has expired"));
    await Promise.all([enqueue("pay", "charge", 1), enqueue("default", "resize", 2)]);
    await shows("No worker on this engine has resize");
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
    await page.getByRole("button", { name: "declined 1." }).click();
    await page.reload();
    await shows("Stack trace");
    await shows('"id": 9007199254740993');
    expect(await downloaded("Download payload (29 B)")).toBe('{"n":1,"id":9007199254740993}');
    await press("Discard…");
    await confirm("Discard");
    await shows("Discarded 1 dead letter.");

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
    await shows("The worker that bound audit has been away");
    await follow("Inspect orders");
    await page.getByRole("button", { name: "first" }).click();
    await press("Cancel job…");
    await confirm("Cancel job");
    await shows("Cancelled the job.");
    await press("Pause");
    await shows("Resume");
    await press("Purge…");
    await confirm("Purge");
    await shows("Purged 1 job.");
    await press("Remove binding…");
    await confirm("Remove");
    await shows("Queues and triggers");
    expect(await bindings()).toMatchObject([{ function_id: "notify", waiting: 2, paused: false }]);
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
