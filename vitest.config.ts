import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const packages = fileURLToPath(new URL("packages", import.meta.url));

const LONG_FILES =
  /e2e\/backends\/(file|redis|postgres)|deployment\/rolling|chaos\/runner|(redis|postgres)\/src\/conformance/;

/** Vitest goes by a file's size, which would start these short files last and together, to starve each other. */
class SpreadLongFiles extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    const long = sorted.filter(({ moduleId }) => LONG_FILES.test(moduleId));
    const order = sorted.filter((file) => !long.includes(file));
    const gap = Math.floor(order.length / (long.length + 3));
    for (const [index, file] of long.entries()) order.splice(index * gap, 0, file);
    return order;
  }
}

export default defineConfig({
  plugins: [
    {
      name: "lua-as-text",
      transform: (text, id) => (id.endsWith(".lua") ? `export default ${JSON.stringify(text)};` : undefined),
    },
  ],
  resolve: {
    // Tests import the source. Only the processes that they spawn run the build.
    alias: [
      { find: /^@iii-ts\/core\/(\w+)$/, replacement: `${packages}/core/src/$1.ts` },
      { find: "@iii-ts/worker-manager/http", replacement: `${packages}/worker-manager/src/http.ts` },
      { find: /^@iii-ts\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    include: ["{packages,examples,e2e,chaos}/**/*.test.ts"],
    // Generous, because they only bound a failure: tests wait for conditions.
    testTimeout: 60_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 10 } },
    maxWorkers: 4,
    sequence: { sequencer: SpreadLongFiles },
  },
});
