import { defineFunction, defineWorkflow } from "@iii-ts/sdk";
import { describe, expect, test } from "vitest";
import { hasBrowser, useBrowser } from "../../../test-support/browser.ts";
import { consoleEngine } from "../../../test-support/console-engine.ts";

const [order, parcel] = [defineWorkflow("order"), defineWorkflow("parcel")];
const MARKUP = "<img src=x onerror=alert(1)>";

async function startOrder(isBroken = () => false) {
  const { url, worker } = await consoleEngine({ workflows: true });
  const { iii } = worker();
  const log = [];
  iii.handle(parcel, (_, run) => run.call("label", defineFunction("print"), 1));
  iii.handle(order, async (_, run) => {
    await run.step("charge", () => log.push("charge"), { undo: () => log.push("refund") });
    if (isBroken()) throw new TypeError(MARKUP);
    const approval = await run.waitFor("approval");
    await run.step(MARKUP, () => log.push(approval));
    await run.child("send", parcel, null, { id: "p1" });
  });
  const handle = await iii.start(order, null, { id: "o&7" });
  return { url, log, handle };
}

describe.skipIf(!hasBrowser)("workflows in the browser", () => {
  const open = useBrowser();

  test("a paused run is found, resumed and signalled", async () => {
    let isBroken = true;
    const { url, log } = await startOrder(() => isBroken);
    const { page, shows, press, confirm, follow, downloaded } = await open(url);
    await shows("1 run is paused");
    await follow("Workflows");
    await page.getByLabel("Find a run by id").fill("o&");
    await follow("o&7");
    await shows(`TypeError: ${MARKUP}`);

    isBroken = false;
    await press("Resume");
    await shows('Waits for the signal "approval"');
    await press("Signal…");
    await page.getByLabel("Data, as JSON").fill("{broken");
    await confirm("Send");
    await shows("This is not valid JSON");
    await page.getByLabel("Data, as JSON").fill("9007199254740993");
    await confirm("Send");
    await shows('the run "p1" of "parcel"');
    expect(await downloaded("Download")).toContain('"result":9007199254740993');
    await expect.poll(() => log).toEqual(["charge", 9007199254740993n]);
  });

  test("a run is followed to its child and job, cancelled, and restarted from a step", async () => {
    const { url, log, handle } = await startOrder();
    await handle.signal("approval", "granted");
    const { page, shows, press, confirm, follow } = await open(url, "#/workflows?workflow=order&run=o%267");
    await shows('the run "p1" of "parcel"');
    await follow("Open run");
    await shows('of "print"');
    await follow("Open job");
    await shows("Cancel job…");
    await page.goBack();
    await follow("o&7 of order");

    await shows('the run "p1" of "parcel"');
    await press("Cancel run…");
    await confirm("Cancel run");
    await shows(/charge\s+Undo.*Ended\s+cancelled/s);
    await page.locator(".timeline").getByRole("button", { name: "charge Step" }).click();
    await press("Restart from this step…");
    await confirm("Restart");
    await expect.poll(() => log).toEqual(["charge", "granted", "refund", "charge"]);
  });

  test("a long timeline opens at its end, and is paged and searched as a whole", async () => {
    const { url, worker } = await consoleEngine({ workflows: true });
    const { iii } = worker();
    iii.handle(order, async (_, run) => {
      await run.step("first", () => Promise.reject(new Error("declined")), { max_retries: 1 }).catch(() => {});
      await Promise.all(Array.from({ length: 1100 }, (_, n) => run.step("chunk", () => n)));
    });
    await (await iii.start(order, null, { id: "long" })).result();
    const { page, shows, follow } = await open(url, "#/workflows?workflow=order&run=long");
    await shows(/1,054–1,103 of 1,103.*Ended/s);
    expect(await page.locator(".timeline > li").count()).toBe(50);
    await follow("First");
    await shows(/1–50 of 1,103.*Started/s);
    await follow("Later");
    await shows("51–100 of 1,103");
    await page.getByLabel("With errors").check();
    await shows("Error: declined");
    expect(await page.locator(".timeline > li").count()).toBe(1);
    await page.goto(`${url}/#/workflows?workflow=order&run=gone`);
    await shows("There is no run gone of order");
  });
});
