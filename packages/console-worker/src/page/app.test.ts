import "../../../../test-support/limited-adapters.ts";
import { notApplied } from "@iii-ts/protocol";
import { describe, expect, test } from "vitest";
import { reservePort } from "../../../../test-support/ports.ts";
import { fail } from "../../../../test-support/test-engine.ts";
import { hasBrowser, useBrowser } from "../../test-support/browser.ts";
import { consoleEngine } from "../../test-support/console-engine.ts";

const MARKUP = `<img src=x onerror=alert(1)>"'&amp;#?%+`;

describe.skipIf(!hasBrowser)("the console in the browser", () => {
  const open = useBrowser();

  test("markup in every name, value and error stays text, in pages and in links", async () => {
    const { url, worker, inbox } = await consoleEngine({
      queue: { queue_configs: { [`q${MARKUP}`]: { max_retries: 1 } } },
    });
    const { iii, enqueue, set } = worker(`w${MARKUP}`);
    iii.registerFunction(`f${MARKUP}`, () => fail(`e${MARKUP}`), { description: `d${MARKUP}` });
    await enqueue(`q${MARKUP}`, `f${MARKUP}`, "<b>payload</b>");
    await set(`s${MARKUP}`, `k${MARKUP}`, "</textarea><b>value</b>");
    await expect.poll(() => inbox(`q${MARKUP}`)).toMatchObject({ dead: 1 });

    const { page, shows, follow } = await open(url);
    for (const [links, texts] of [
      [[], [`q${MARKUP}`, `e${MARKUP}`]],
      [[`q${MARKUP}`], ["<b>payload</b>"]],
      [
        ["State", `s${MARKUP}`, `k${MARKUP}`],
        ["</textarea><b>value</b>", "never expires"],
      ],
      [
        ["Workers", `w${MARKUP}`],
        [`Functions of w${MARKUP}`, `f${MARKUP}`, `d${MARKUP}`],
      ],
    ]) {
      for (const link of links) await follow(link);
      for (const text of texts) await shows(text);
      expect(await page.locator("main img, main :not(li) > b").count()).toBe(0);
    }
  });

  test("the token is asked for and kept nowhere, and a restart of the engine loses no unsaved text", async () => {
    const config = { listener: { token: "sesame" }, console: { port: await reservePort() } };
    const { url, engine } = await consoleEngine(config);
    const { page, shows, press, signIn } = await open(url, "?token=sesame#/state?scope=s&key=k");
    await signIn("wrong");
    await shows("That is not this engine's token.");
    await signIn("sesame");
    await shows("No such key");
    await page.reload();
    await page.getByLabel("Value as JSON").fill("42");
    const traces = [page.url(), await page.content(), await page.context().storageState()];
    expect(JSON.stringify(traces)).not.toContain("sesame");

    await engine.shutdown();
    await shows("The engine does not answer");
    const next = await consoleEngine(config);
    await shows("This engine needs its token");
    await signIn("sesame");
    await press("Save");
    await expect.poll(() => next.engine.call("state::get", { scope: "s", key: "k" })).toBe(42);
  });

  test("workers show their descriptions and triggers, share a function, and stay chosen through a restart", async () => {
    const { url, worker } = await consoleEngine();
    const start = (name) => {
      const started = worker(name, { workerDescription: `About ${name}` });
      started.record("shared");
      started.record(`only-${name.split(":")[0]}`);
      started.bind("state", "shared", { scope: name });
      return started;
    };
    const [named, unnamed] = [start("mail"), start("host:1")];
    const { shows, follow } = await open(url, "#/workers");
    await shows(/About mail.*shared\s+(mail, host:1|host:1, mail)/s);
    for (const [old, name, successor] of [
      [named, "mail", "mail"],
      [unnamed, "host:1", "host:2"],
    ]) {
      await follow(name);
      await shows(`{"scope":"${name}"}`);
      await old.iii.shutdown();
      await shows(`${name} is not connected`);
      start(successor);
      await shows(`Triggers of ${successor}`);
    }
  });

  test("an engine that has been used shows its queues while its workers are away, not the first steps", async () => {
    const { url, engine } = await consoleEngine();
    await engine.call("state::set", { scope: "users", key: "ada", value: 1 });
    const { shows, text } = await open(url);
    await shows(/No worker is connected.*Workers\s+0.*default/s);
    expect(await text()).not.toMatch(/first.worker/);
  });

  test("a backend that lacks a feature or is down is explained, and the rest still works", async () => {
    const { url, engine, worker, inbox } = await consoleEngine({
      state: { adapter: "limited" },
      queue: { adapter: "limited", queue_configs: { pay: { max_retries: 1 } } },
    });
    const { record, enqueue, set } = worker();
    record("charge", () => fail("declined"));
    await Promise.all([enqueue("pay", "charge", 7), set("users", "ada", 1)]);
    await expect.poll(() => inbox("pay")).toMatchObject({ dead: 1 });

    const { page, shows, follow, downloaded } = await open(url, "#/queues?name=pay");
    await page.locator(".jobs").getByRole("button", { name: "declined" }).click();
    expect(await downloaded("Download payload (1 B)")).toBe("7");
    expect(await page.getByRole("button", { name: "Pause" }).count()).toBe(0);
    await follow("Waiting");
    await shows('The "limited" adapter does not support job control');
    await follow("State");
    await shows("Paging and editing need versions");

    const down = () => Promise.reject(notApplied("The connection was refused."));
    Object.assign(engine.backends[0].adapter, { get: down, listGroups: down });
    await shows("The state backend (limited) cannot be reached");
    await follow("Overview");
    await shows("1 dead letter");
  });
});
