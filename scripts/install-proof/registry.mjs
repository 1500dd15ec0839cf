import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

/** Serves a folder of tarballs to npm, which then picks first-party dependencies as it would after a release. */
export async function startRegistry(folder) {
  const documents = new Map();
  const server = createServer((request, response) => {
    const document = documents.get(decodeURIComponent(request.url));
    response.writeHead(document ? 200 : 404, { "cache-control": "no-store" }).end(document);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  // A new path each time keeps npm's cache from answering with an earlier build.
  const base = `/${randomUUID()}/`;
  const url = `http://127.0.0.1:${server.address().port}${base}`;
  for (const file of readdirSync(folder)) {
    const manifest = JSON.parse(execFileSync("tar", ["-xzOf", join(folder, file), "package/package.json"]));
    const { name, version } = manifest;
    const versions = { [version]: { ...manifest, dist: { tarball: url + file } } };
    documents.set(base + name, JSON.stringify({ name, versions, "dist-tags": { latest: version } }));
    documents.set(base + file, readFileSync(join(folder, file)));
  }
  return { url, stop: () => server.close() };
}
