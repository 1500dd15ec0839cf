import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { systemClock } from "@iii-ts/protocol";
import { describe, expect, onTestFinished, test } from "vitest";
import { makeCertificate } from "../../../../test-support/redis-deployments.ts";
import { hasBrowser, useBrowser } from "../../test-support/browser.ts";
import { consoleEngine } from "../../test-support/console-engine.ts";

const ADA = { scope: "users", key: "ada" };
const LINK = "#/state?scope=users&key=ada";
const LOCKED = "This engine needs its token";

/** Ends TLS, and serves the console under `/iii`. It answers by itself while the engine is away. */
async function tlsProxyTo(target) {
  const certificate = await makeCertificate();
  const [cert, key] = [certificate.certFile, certificate.keyFile].map((file) => readFileSync(file));
  await certificate.remove();
  const server = createServer({ cert, key }, (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const forwarded = request(target + url.replace(/^\/iii/, ""), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.writeHead(502).end('{"error":"Bad Gateway"}')));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `https://127.0.0.1:${server.address().port}/iii`;
}

describe.skipIf(!hasBrowser)("access in the browser", () => {
  const open = useBrowser();

  async function guarded(more) {
    const served = await consoleEngine({ listener: { token: "sesame" }, ...more });
    await served.engine.call("state::set", { ...ADA, value: "classified" });
    return served;
  }

  test("signing out ends the pass, though the engine hears of it late, and leaves other tabs only a draft", async () => {
    const { url } = await guarded();
    const first = await open(url, LINK);
    await first.signIn("sesame");
    await first.shows("classified");
    const second = await first.openTab(LINK);
    await second.page.getByLabel("Value as JSON").fill("42");
    const pass = await first.page.evaluate(() => localStorage.getItem("iii-console-pass"));
    const headers = { "Content-Type": "application/json", "Console-Pass": pass };
    const statusOfPass = async () => (await fetch(`${url}/api/scopes`, { method: "POST", body: "{}", headers })).status;

    await first.page.route("**/api/sign_out", (route) => route.abort());
    await first.press("Sign out");
    await first.shows("has not confirmed that you are signed out");
    await second.showsUnprompted(LOCKED);
    for (const { page } of [first, second]) expect(await page.content()).not.toMatch(/classified|users/);
    await first.page.unrouteAll();
    await first.page.reload();
    await expect.poll(statusOfPass).toBe(401);

    await first.signIn("sesame");
    expect(await second.page.getByLabel("Value as JSON").inputValue()).toBe("42");
  });

  test("a pass that expires during an edit takes the values away and keeps the draft", async () => {
    let ahead = 0;
    const { url, engine } = await guarded({ clock: { ...systemClock, now: () => Date.now() + ahead } });
    const { page, signIn, shows, press } = await open(url, LINK);
    await signIn("sesame");
    await page.getByLabel("Value as JSON").fill("42");
    ahead = 13 * 3_600_000;
    await shows(LOCKED);
    expect(await page.content()).not.toContain("classified");
    await signIn("sesame");
    await press("Save");
    await expect.poll(() => engine.call("state::get", ADA)).toBe(42);
  });

  test("it works under a path of a TLS proxy, whose own errors are an outage", async () => {
    const { url, engine } = await guarded();
    const { page, signIn, shows, press } = await open(await tlsProxyTo(url), LINK, { ignoreHTTPSErrors: true });
    await signIn("sesame");
    await page.getByLabel("Value as JSON").fill("42");
    await press("Save");
    await shows("Saved users / ada.");
    expect(await engine.call("state::get", ADA)).toBe(42);
    await engine.shutdown();
    await shows("The engine does not answer");
  });
});
