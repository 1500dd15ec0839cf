import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { bundleExports } from "../bundle.mjs";
import { backends, Project, sources, USER_ENV } from "./project.ts";

describe("an install from git", () => {
  const project = new Project();
  beforeAll(() => project.install(`git+${pathToFileURL(sources.repository)}`));

  test("runs the example on the file adapter", async () => {
    await project.expectExampleToRun(await project.startEngine(), "iii-ts");
    expect(existsSync(join(project.folder, "data"))).toBe(true);
  });

  test("exports the SDK with its subpaths, and the other packages", async () => {
    const specifiers = bundleExports().map(({ subpath }) => posix.join("iii-ts", subpath));
    expect(specifiers).toEqual(
      expect.arrayContaining(["iii-ts/state", "iii-ts/core", "iii-ts/core/protocol", "iii-ts/adapter-rabbitmq"]),
    );
    expect(specifiers).toEqual([...new Set(specifiers)]);
    await project.expectToLoad(specifiers);
  });

  test("gives the test engine", () => project.expectTestEngineToWork("iii-ts/testing"));

  test("writes a starter that runs, into a project that is CommonJS", async () => {
    const { type, ...manifest } = JSON.parse(readFileSync(join(project.folder, "package.json"), "utf8"));
    project.write("package.json", JSON.stringify(manifest));
    onTestFinished(() => project.run("npm", ["pkg", "set", `type=${type}`]));
    rmSync(join(project.folder, "config.yaml"), { force: true });
    await project.expectStarterToRun();
  });

  test.skipIf(!hasRedis)("finds a first-party adapter", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const engine = await project.startEngine(backends({ name: "redis", config: { redis_url: redis.url } }));
    await project.expectExampleToRun(engine, "iii-ts");
  });

  test("takes a third party's adapter, with a copy of core for its peer", async () => {
    const copies = ["core", "protocol", "queue-rules"].map(
      (name) => `./node_modules/iii-ts/dist/node_modules/@iii-ts/${name}`,
    );
    const tarballs = (await project.run("npm", ["pack", ...copies])).trim().split("\n");
    await project.install(...tarballs.map((name) => `./${name}`), sources.thirdParty);
    await project.expectExampleToRun(await project.startEngine(backends("map", "memory")), "iii-ts");
  });
});

describe("a fresh clone", () => {
  const clone = new Project();
  beforeAll(async () => {
    for (const name of ["package.json", ".npmrc"]) rmSync(join(clone.folder, name));
    await clone.run("git", ["clone", "--quiet", sources.repository, "."]);
  });

  test("starts with the config that it is given, and stops when npm is told to", async () => {
    const elsewhere = new Project();
    elsewhere.write("x.yaml", "{}");
    const npm = spawn("npm", ["start", "--", "--config", join(elsewhere.folder, "x.yaml")], {
      cwd: clone.folder,
      env: { ...USER_ENV, III_PORT: "0" },
    });
    onTestFinished(() => npm.kill());
    const closed = once(npm, "close");
    let output = "";
    const port = await new Promise((resolve, reject) => {
      const read = (text) => {
        output += text;
        const match = /ws:\/\/127\.0\.0\.1:(\d+)\D/.exec(output);
        if (match) resolve(Number(match[1]));
      };
      npm.stdout.on("data", read);
      npm.stderr.on("data", read);
      closed.then(() => reject(new Error(output)));
    });
    expect(existsSync(join(elsewhere.folder, "data"))).toBe(true);
    npm.kill("SIGTERM");
    await closed;
    await expect(once(connect(port, "127.0.0.1"), "connect")).rejects.toThrow("ECONNREFUSED");
  });

  test("runs the example and tests after a plain npm install, and git stays clean", async () => {
    await clone.install();
    expect(await clone.run("npm", ["run", "example"])).toContain("sent a verification link");
    await clone.run("npm", ["test", "--", "examples/profile-service"]);
    expect(await clone.run("git", ["status", "--porcelain"])).toBe("");
  });
});
