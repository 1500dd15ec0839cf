import { readFile } from "node:fs/promises";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findProgram } from "../../../test-support/programs.ts";

const executablePath = findProgram("chromium", "apt-get install chromium");
export const hasBrowser = executablePath !== undefined;

/**
 * Starts one browser for a test file, and gives the function that opens a page in it. A test fails if its page throws,
 * breaks its content security policy or asks any other origin for anything.
 */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser?.close());

  return async (url, path = "", options = {}) => {
    const context = await browser.newContext(options);
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().message));
    context.on("console", (line) => /Content.Security|Trusted/i.test(line.text()) && faults.push(line.text()));
    context.on(
      "request",
      (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    const openTab = async (tabPath = "") => {
      const page = await context.newPage();
      await page.goto(`${url}/${tabPath}`);
      return { ...gesturesOn(page), openTab };
    };
    return openTab(path);
  };
}

function gesturesOn(page) {
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  const text = () => page.locator("body").innerText();
  /** The page asks the engine again when it gets the focus, which spares a test the wait for its next turn. */
  const freshText = () => page.evaluate(() => dispatchEvent(new Event("focus"))).then(text);
  const polling = (read) => expect.poll(read, { interval: 100 });
  const download = async (buttonName) => {
    const [file] = await Promise.all([page.waitForEvent("download"), press(buttonName)]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
  };
  return {
    page,
    press,
    text,
    freshText,
    download,
    confirm: (name) => press(name, page.getByRole("dialog")),
    follow: (name) => page.getByRole("link", { name }).first().click(),
    shows: (wanted) => polling(freshText).toMatch(wanted),
    showsUnprompted: (wanted) => polling(text).toMatch(wanted),
    stopsShowing: (unwanted) => polling(freshText).not.toMatch(unwanted),
    downloaded: async (buttonName) => (await download(buttonName)).text,
    upload: ({ name, text }) =>
      page.locator("input[type=file]").setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(text) }),
    async signIn(token) {
      await page.getByLabel("Token", { exact: true }).fill(token);
      await press("Sign in");
    },
  };
}
