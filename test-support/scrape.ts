import { get } from "node:http";
import { text } from "node:stream/consumers";

/** A plain request to a listener. Unlike `fetch`, it can send any `Host`. */
export function httpGet(url, path, headers = {}) {
  return new Promise((resolve, reject) => {
    get(url.replace("ws:", "http:") + path, { headers }, async (response) =>
      resolve({ status: response.statusCode, body: await text(response) }),
    ).on("error", reject);
  });
}

/** Gives each sample's value under the rest of its line, such as `iii_backend_up{backend="state",adapter="file"}`. */
export async function scrape(url) {
  const { status, body } = await httpGet(url, "/metrics");
  if (status !== 200) throw new Error(`/metrics answered ${status}: ${body}`);
  const lines = body.split("\n").filter((line) => line && !line.startsWith("#"));
  return Object.fromEntries(lines.map((line) => /^(.*) (\S+)$/s.exec(line)).map(([, key, value]) => [key, +value]));
}
