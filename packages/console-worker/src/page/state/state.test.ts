import { describe, expect, test } from "vitest";
import { hasBrowser, useBrowser } from "../../../test-support/browser.ts";
import { consoleEngine } from "../../../test-support/console-engine.ts";

const ADA = { scope: "users", key: "ada" };

describe.skipIf(!hasBrowser)("state in the browser", () => {
  const open = useBrowser();

  async function editing(value, more) {
    const { url, engine } = await consoleEngine();
    const set = (next, options) => engine.call("state::set", { ...ADA, value: next, ...options });
    await set(value, more);
    const opened = await open(url, "#/state?scope=users&key=ada");
    const entry = () => engine.call("state::get_entry", ADA);
    return { ...opened, engine, set, entry, editor: opened.page.getByLabel("Value as JSON") };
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
    await shows("Saved.");
    expect(await editor.inputValue()).toBe('{\n  "id": -9223372036854775807,\n  "__proto__": []\n}');
    expect(await entry()).toMatchObject({ value: { id: -9223372036854775807n }, expires_at });
  });

  test("a concurrent change is never overwritten unasked, and the user's text outlives it and a detour", async () => {
    const { page, editor, set, entry, shows, press, confirm, follow } = await editing("old");
    await editor.fill('"mine"');
    // The other write lands after the page has decided to save.
    await page.route("**/api/save", (route) => set("theirs").then(() => route.continue()), { times: 1 });
    await editor.press("Control+Enter");
    await shows("This key changed while you were editing");
    expect(await entry()).toMatchObject({ value: "theirs" });

    await follow("Workers");
    await shows("No worker is connected");
    await page.goBack();
    expect(await editor.inputValue()).toBe('"mine"');
    await press("Overwrite…");
    await confirm("Overwrite");
    await expect.poll(entry).toMatchObject({ value: "mine" });
  });

  test("a huge value is shown in part, and edited as a file under the version that was downloaded", async () => {
    const { page, set, entry, shows, press, confirm, downloaded } = await editing("x".repeat(4_000_000));
    await shows("This is the beginning of 3.8 MiB");
    expect((await page.content()).length).toBeLessThan(30_000);
    const buffer = Buffer.from((await downloaded("Download")).replace("x", "y"));
    await set("theirs");
    await page.locator("input[type=file]").setInputFiles({ name: "ada.json", mimeType: "application/json", buffer });
    await press("Overwrite…");
    await confirm("Overwrite");
    await shows("Saved.");
    const { value } = await entry();
    expect([value.length, value.slice(0, 2)]).toEqual([4_000_000, "yx"]);
  });

  test("keys are paged, searched by prefix, created and deleted", async () => {
    const { page, engine, editor, entry, shows, press, confirm, follow } = await editing(null);
    await Promise.all(
      Array.from({ length: 60 }, (_, n) => engine.call("state::set", { ...ADA, key: `u${n + 10}`, value: n })),
    );
    const keys = () =>
      page.locator(".keys li a").evaluateAll((links) => links.map((link) => link.firstChild.textContent));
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
    await page.getByLabel("Key", { exact: true }).fill("bob");
    await confirm("Continue");
    await page.getByRole("heading", { name: "bob" }).waitFor();
    await editor.fill("null");
    await press("Save");
    await expect.poll(() => engine.call("state::get", { ...ADA, key: "bob" })).toBe(null);
  });
});
