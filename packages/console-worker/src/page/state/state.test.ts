import { describe, expect, test } from "vitest";
import { hasBrowser, useBrowser } from "../../../test-support/browser.ts";
import { consoleEngine } from "../../../test-support/console-engine.ts";

const ADA = { scope: "users", key: "ada" };

/** Gives the request of the save that `start` begins, before the engine has it. */
async function heldSave(page, start) {
  let hold;
  const held = new Promise((resolve) => {
    hold = resolve;
  });
  await page.route("**/api/save", hold, { times: 1 });
  await start();
  return held;
}

describe.skipIf(!hasBrowser)("state in the browser", () => {
  const open = useBrowser();

  async function editing(value, more) {
    const { url, engine, worker } = await consoleEngine();
    const set = (next, options) => engine.call("state::set", { ...ADA, value: next, ...options });
    await set(value, more);
    const opened = await open(url, "#/state?scope=users&key=ada");
    const entry = () => engine.call("state::get_entry", ADA);
    return { ...opened, engine, worker, set, entry, editor: opened.page.getByLabel("Value as JSON") };
  }

  test("an edit keeps long integers, odd keys and the lifetime, and a mistake keeps the text", async () => {
    const { editor, entry, shows, press } = await editing({ id: 18446744073709551615n }, { ttl_ms: 3_600_000 });
    const { expires_at } = await entry();
    expect(await editor.inputValue()).toBe('{\n  "id": 18446744073709551615\n}');
    await editor.fill('{"id": 1,');
    await press("Save");
    await shows("This is not valid JSON");
    expect(await editor.inputValue()).toBe('{"id": 1,');

    await editor.fill('{"id":-9223372036854775807,"__proto__":[]}');
    await editor.press("Control+Enter");
    await shows("Saved users / ada.");
    expect(await editor.inputValue()).toBe('{\n  "id": -9223372036854775807,\n  "__proto__": []\n}');
    expect(await entry()).toMatchObject({ value: { id: -9223372036854775807n }, expires_at });
  });

  test("a concurrent change is never overwritten unasked, and the user's text outlives it and a detour", async () => {
    const { page, editor, set, entry, shows, press, confirm, follow } = await editing("old");
    await editor.fill('"mine"');
    // The other write lands after the page has decided to save.
    await page.route("**/api/save", (route) => set("theirs").then(() => route.continue()), { times: 1 });
    await editor.press("Control+Enter");
    await shows("This key changed after your text was taken from it");
    expect(await entry()).toMatchObject({ value: "theirs" });

    await follow("Workers");
    await shows("No worker is connected");
    await page.goBack();
    expect(await editor.inputValue()).toBe('"mine"');
    await press("Overwrite…");
    await confirm("Overwrite");
    await expect.poll(entry).toMatchObject({ value: "mine" });
  });

  test("a download may replace only the version that it was, also after a reload and another save", async () => {
    const { page, editor, set, entry, shows, press, confirm, download, upload } = await editing("x".repeat(300_000));
    await shows("This is the beginning of 293.0 KiB");
    expect((await page.content()).length).toBeLessThan(30_000);
    const { name, text } = await download("Download");
    await page.reload();
    await shows("This is the beginning of");
    await upload({ name, text: text.replace("x", "y") });
    await shows("Saving stores ada.iii-");
    await press("Save");
    await shows("Saved users / ada.");
    const { value } = await entry();
    expect([value.length, value.slice(0, 2)]).toEqual([300_000, "yx"]);

    await set("theirs");
    await page.reload();
    await editor.waitFor();
    await upload({ name: name.replace(".json", " (1).json"), text: '"mine"' });
    await shows(/This key changed after your text was taken from it.*"theirs"/s);
    await press("Overwrite…");
    await confirm("Go back");
    expect(await entry()).toMatchObject({ value: "theirs" });
  });

  test("a file of unknown origin is previewed and asked about, and so is the text that it would replace", async () => {
    const { editor, entry, shows, press, confirm, upload } = await editing("old");
    await editor.fill('"typed"');
    await upload({ name: "other.json", text: '"from a file"' });
    await confirm("Go back");
    expect(await editor.inputValue()).toBe('"typed"');
    await upload({ name: "other.json", text: '"from a file"' });
    await confirm("Discard edits");
    await expect.poll(() => editor.inputValue()).toBe('"from a file"');
    await press("Save");
    await shows("does not show which version it started from");
    expect(await entry()).toMatchObject({ value: "old" });
    await confirm("Replace");
    await expect.poll(entry).toMatchObject({ value: "from a file" });
  });

  test("a value is not replaced on the screen unnoticed, and a copy of it conflicts when it is pasted back", async () => {
    const { page, editor, set, shows, press, confirm } = await editing("old");
    await editor.selectText();
    await page.keyboard.press("Control+C");
    await set("theirs");
    await shows(/This key changed after you opened it.*"theirs"/s);
    expect(await editor.inputValue()).toBe('"old"');
    await editor.fill('"mine"');
    await shows("Overwrite…");
    await press("Discard edits…");
    await confirm("Discard edits");

    await page.reload();
    expect(await editor.inputValue()).toBe('"theirs"');
    await editor.selectText();
    await page.keyboard.press("Control+V");
    await shows("Overwrite…");
    expect(await editor.inputValue()).toBe('"old"');
  });

  test("text that is typed during a slow save is kept, and saved on top of it", async () => {
    const { page, editor, entry, shows, press } = await editing("old");
    await editor.fill("1");
    const route = await heldSave(page, () => press("Save"));
    await shows("Saving…");
    await editor.fill("12");
    await route.continue();
    await shows("Saved users / ada.");
    expect([await editor.inputValue(), (await entry()).value]).toEqual(["12", 1]);
    await press("Save");
    await expect.poll(entry).toMatchObject({ value: 12 });
  });

  test("a save that fails behind another key is reported by name, and its draft is there during the outage", async () => {
    const { page, engine, editor, entry, shows, stopsShowing, press, follow } = await editing("old");
    await engine.call("state::set", { ...ADA, key: "bob", value: 1 });
    await editor.fill('"mine"');
    const route = await heldSave(page, () => press("Save"));
    await shows("bob");
    await follow("bob");
    await shows(/ada\s+Unsaved/);
    await route.fulfill({ json: { error: { code: "NOT_APPLIED", message: "The disk is full." } } });
    await shows("Your save of users / ada needs attention");

    await page.route("**/api/*", (each) => each.abort());
    await follow("Workers");
    await shows("Not saved. The disk is full.");
    await follow("Open the draft");
    expect(await editor.inputValue()).toBe('"mine"');
    await page.unrouteAll();
    await stopsShowing("The disk is full.");
    await press("Save");
    await expect.poll(entry).toMatchObject({ value: "mine" });
  });

  test("a save whose reply is cut is recognised, at once or after the outage, and is stored once", async () => {
    const { page, worker, editor, entry, shows, text, press } = await editing("old");
    const { record, bind, call } = worker();
    const changes = record("changed");
    bind("state", "changed", ADA);
    await call("state::get", ADA);
    const cutReply = (route) => route.fetch().then(() => route.abort());
    await page.route("**/api/save", cutReply, { times: 1 });
    await editor.fill("1");
    await press("Save");
    await shows("Saved users / ada.");

    await page.route("**/api/*", cutReply);
    await editor.fill("2");
    await press("Save");
    await shows("It is not known whether this was saved.");
    await page.unrouteAll({ behavior: "wait" });
    await shows("Saved users / ada.");
    expect(await text()).not.toMatch(/Unsaved|changed after/);
    await call("state::set", { ...ADA, value: "last" });
    await expect.poll(() => changes.map(({ new_value }) => new_value)).toEqual([1, 2, "last"]);
    expect(await entry()).toMatchObject({ value: "last" });
  });

  test("a frozen engine is not called live, and its save times out", async () => {
    const { page, editor, text, press, showsUnprompted } = await editing("old");
    await page.clock.install();
    await page.reload();
    await editor.fill("1");
    await page.route("**/api/*", () => {});
    const asksForStatus = page.waitForRequest("**/api/status");
    await press("Save");
    await showsUnprompted("Saving…");
    await page.clock.runFor(2000);
    await asksForStatus;
    await page.clock.runFor(7500);
    await showsUnprompted("It is not known whether this was saved.");
    expect(await text()).toContain("Offline");
    expect(await editor.isEditable()).toBe(true);
  });

  test("a number that would be rounded is asked about", async () => {
    const { editor, entry, shows, press, confirm } = await editing("old");
    await editor.fill("12345678901234567.89");
    await press("Save");
    await shows("12345678901234567.89 would be rounded to 12345678901234568.");
    expect(await entry()).toMatchObject({ value: "old" });
    await confirm("Save anyway");
    await expect.poll(() => editor.inputValue()).toBe("12345678901234568");
  });

  test("a link names its scope, names that look alike are told apart, and a bad name is no outage", async () => {
    const { page, engine, shows, text } = await editing(1);
    for (const key of ["ada ", "ada\u200b"]) await engine.call("state::set", { ...ADA, key, value: 1 });
    await page.getByRole("heading", { name: "users / ada" }).waitFor();
    await shows(/"ada␣".*"ada\\u\{200b\}"/s);
    await page.evaluate(() => location.assign("#/state?scope=__iii__/passes"));
    await shows("This cannot be shown");
    expect(await text()).not.toContain("Trying again");
  });

  test("keys are paged, searched by prefix, created and deleted", async () => {
    const { page, engine, editor, entry, shows, press, confirm, follow } = await editing(null);
    await Promise.all(
      Array.from({ length: 60 }, (_, n) => engine.call("state::set", { ...ADA, key: `u${n + 10}`, value: n })),
    );
    const keys = () =>
      page.locator(".keys li a").evaluateAll((links) => links.map((link) => link.firstChild.textContent.trim()));
    await press("Delete…");
    await confirm("Delete");
    await shows("No such key");
    expect(await entry()).toEqual({ version: null });
    await expect.poll(keys).toContain("u59");
    await follow("Next");
    await expect.poll(keys).toEqual(Array.from({ length: 10 }, (_, n) => `u6${n}`));
    await page.getByLabel("Keys that start with").fill("u42");
    await page.reload();
    await expect.poll(keys).toEqual(["u42"]);

    await press("New key…");
    await page.getByLabel("Key", { exact: true }).fill("u42");
    await confirm("Continue");
    await shows("users / u42 already exists.");
    await page.getByLabel("Key", { exact: true }).fill("bob");
    await confirm("Continue");
    await page.getByRole("heading", { name: "bob" }).waitFor();
    await editor.fill("null");
    await press("Save");
    await expect.poll(() => engine.call("state::get", { ...ADA, key: "bob" })).toBe(null);
  });
});
