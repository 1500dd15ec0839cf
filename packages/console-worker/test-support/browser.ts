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

  return async (url, path = "") => {
    const context = await browser.newContext();
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security|Trusted/i.test(line.text()) && faults.push(line.text()));
    context.on("request", (request) => new URL(request.url()).origin === url || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(`${url}/${path}`);
    const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
    return {
      page,
      press,
      confirm: (name) => press(name, page.getByRole("dialog")),
      follow: (name) => page.getByRole("link", { name }).first().click(),
      shows: (text) => expect.poll(() => page.locator("body").innerText(), { interval: 50 }).toContain(text),
      async downloaded(buttonName) {
        const [download] = await Promise.all([page.waitForEvent("download"), press(buttonName)]);
        return readFile(await download.path(), "utf8");
      },
    };
  };
}
