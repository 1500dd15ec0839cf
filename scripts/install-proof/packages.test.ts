import { existsSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { modulesOf, packagesNeededBy, publishedPackages } from "../workspace.mjs";
import { backends, Project, tarballOf } from "./project.ts";

const manifests = new Map(publishedPackages().map(({ manifest }) => [manifest.name, manifest]));

function tarballsFor(...names) {
  return packagesNeededBy(names).map(({ manifest }) => tarballOf(manifest));
}

function specifiersOf(manifest) {
  return modulesOf(manifest).map((subpath) => posix.join(manifest.name, subpath));
}

describe("every tarball", () => {
  const project = new Project();
  beforeAll(() => project.install(...tarballsFor(...manifests.keys())));

  test("runs the example on the file adapter", async () => {
    await project.expectExampleToRun(await project.startEngine());
    expect(existsSync(join(project.folder, "data"))).toBe(true);
  });

  test("loads and has types", () => {
    // The testkit loads only within Vitest.
    const loadable = [...manifests.values()].filter(({ peerDependencies }) => !peerDependencies?.vitest);
    return project.expectToLoad(loadable.flatMap(specifiersOf));
  });

  test("gives the test engine", () => project.expectTestEngineToWork("@iii-ts/testing"));

  test("gives the testkit", async () => {
    project.write(
      "kit.test.js",
      `import { openMemoryState } from "@iii-ts/adapter-memory";
      import { describeStateAdapter } from "@iii-ts/adapter-testkit";
      describeStateAdapter("memory", { open: ({ engine }) => ({ ...openMemoryState(engine), transactional: undefined }) });`,
    );
    const report = JSON.parse(await project.run("node_modules/.bin/vitest", ["run", "--reporter=json"]));
    expect(report.numFailedTests).toBe(0);
    expect(report.numPassedTests).toBeGreaterThan(10);
  });
});

describe("the tarballs of the CLI and the SDK", () => {
  const project = new Project();
  beforeAll(() => project.install(...tarballsFor("@iii-ts/engine-cli", "@iii-ts/sdk")));

  test("bring no broker's client", () => {
    expect(project.installed()).toContain("better-sqlite3");
    expect(project.installed().filter((name) => /ioredis|amqplib|vitest/.test(name))).toEqual([]);
  });

  test("write a starter that runs, into a new folder", () => project.expectStarterToRun("shop"));

  test("say how to install a missing adapter", async () => {
    const { code, stderr } = await project.iii(backends("redis")).ended;
    expect(code).toBe(1);
    expect(stderr).toContain("npm install @iii-ts/adapter-redis");
  });

  test.skipIf(!hasRedis)("need only that adapter's tarball", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    await project.install(tarballOf(manifests.get("@iii-ts/adapter-redis")));
    const engine = await project.startEngine(backends({ name: "redis", config: { redis_url: redis.url } }));
    await project.expectExampleToRun(engine);
    expect(Number(await redis.cli("dbsize"))).toBeGreaterThan(0);
  });

  test("say how to repair SQLite when its binary is missing", async () => {
    rmSync(join(project.folder, "node_modules/better-sqlite3/build"), { recursive: true });
    const { code, stderr } = await project.iii().ended;
    expect(code).toBe(1);
    expect(stderr).toContain("npm rebuild better-sqlite3");
    expect(stderr).not.toMatch(/^\s+(at|→) /m);
    await project.run("npm", ["rebuild", "better-sqlite3"]);
    await project.expectExampleToRun(await project.startEngine());
  });
});

describe("by name from a registry", () => {
  test("a CLI whose SQLite failed to compile says so, and runs on another adapter", async () => {
    const project = new Project({ registry: true });
    const noCompiler = { npm_config_build_from_source: "true", CC: "false", CXX: "false" };
    await project.run("npm", ["install", "@iii-ts/engine-cli", "@iii-ts/sdk"], noCompiler);
    const { code, stderr } = await project.iii().ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(/npm install @iii-ts\/adapter-file.*better-sqlite3.*compiler/s);
    await project.expectExampleToRun(await project.startEngine(backends("memory")));
  });

  test("the SDK under the alias iii-sdk works, and brings no part of an engine", async () => {
    const [application, host] = [new Project({ registry: true }), new Project({ registry: true })];
    await application.install("iii-sdk@npm:@iii-ts/sdk");
    expect(application.installed().filter((name) => name.includes("iii"))).toEqual(["@iii-ts/protocol", "iii-sdk"]);
    const specifiers = specifiersOf({ ...manifests.get("@iii-ts/sdk"), name: "iii-sdk" });
    // With the resolution from before `exports`, which many existing programs still use.
    await application.expectToLoad(specifiers, { module: "commonjs", moduleResolution: "node10" });
    await host.install("@iii-ts/engine-cli");
    await application.expectExampleToRun(await host.startEngine(), "iii-sdk");
  });
});
