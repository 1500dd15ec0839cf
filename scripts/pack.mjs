// Usage: pack.mjs [FOLDER [PACKAGE...]]. Writes the tarballs of the named packages and of those they need, or of all.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, pnpm } from "./commands.mjs";
import { packagesNeededBy, publishedPackages } from "./workspace.mjs";

const [destination = "tarballs", ...names] = process.argv.slice(2);
const packages = names.length > 0 ? packagesNeededBy(names) : publishedPackages();

// A build that is restored from the cache leaves the files of earlier builds in place.
for (const { folder } of packages) rmSync(join(folder, "dist"), { recursive: true, force: true });
build();
pnpm(
  ...packages.map(({ manifest }) => `--filter=${manifest.name}`),
  "pack",
  "--pack-destination",
  resolve(destination),
);
