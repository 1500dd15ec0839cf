import { execFile, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, inject, onTestFinished } from "vitest";
import { addressOf } from "../../test-support/engine-process.mjs";
import { startNode } from "../../test-support/node-process.mjs";
import { ROOT } from "../workspace.mjs";
import { typeErrorsOf } from "./type-errors.ts";

export const sources = inject("sources");

const EXAMPLE = join(ROOT, "examples/profile-service");
const [, EXAMPLE_OUTPUT] = /```text\n(.*?)```/s.exec(readFileSync(join(EXAMPLE, "README.md"), "utf8"));

/** This process's environment, less what would lead back into the checkout. */
export const USER_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(NODE_PATH|NODE_ENV|III_|VITEST|pnpm_|npm_(?!config_))/i.test(name),
    ),
  ),
  PATH: process.env.PATH.replaceAll(/[^:]*node_modules[^:]*:/g, ""),
  npm_config_user_agent: undefined,
  npm_config_local_prefix: undefined,
  npm_config_save: undefined,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_better_sqlite3_local_prebuilds: sources.prebuilds,
};

export function tarballOf({ name, version }) {
  return join(sources.tarballs, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
}

/** A user's folder outside the checkout. Only with `registry` can npm find our packages by name. */
export class Project {
  folder = mkdtempSync(join(sources.folder, "project-"));

  constructor({ registry = false } = {}) {
    this.write("package.json", '{ "type": "module" }');
    this.write(".npmrc", `@iii-ts:registry=${sources.registry}${registry ? "" : "empty/"}`);
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** Gives what the program printed, and rejects with it if the program fails. */
  async run(program, args, env = {}) {
    const options = { cwd: this.folder, env: { ...USER_ENV, ...env } };
    const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
      throw new Error(error.message + error.stdout);
    });
    return stdout;
  }

  install(...specifiers) {
    return this.run("npm", ["install", ...specifiers]);
  }

  /** The name of every installed package, at any depth. */
  installed() {
    const { packages } = JSON.parse(readFileSync(join(this.folder, "node_modules/.package-lock.json"), "utf8"));
    return Object.keys(packages).map((path) => path.split("node_modules/").at(-1));
  }

  /** Runs the installed `iii` on a free port. */
  iii(config = {}) {
    this.write("config.yaml", JSON.stringify(config));
    const run = startNode(["node_modules/.bin/iii"], { cwd: this.folder, env: { III_PORT: "0" } });
    onTestFinished(() => run.end());
    return run;
  }

  async startEngine(config) {
    const run = this.iii(config);
    return { ...run, ...(await addressOf(run)) };
  }

  async expectExampleToRun(engine, sdkName = "@iii-ts/sdk") {
    this.write("example.js", readFileSync(join(EXAMPLE, "index.js"), "utf8").replace("@iii-ts/sdk", sdkName));
    expect(await this.run("node", ["example.js"], { III_URL: engine.url })).toBe(EXAMPLE_OUTPUT);
  }

  /** Runs each command that `iii init` prints, in a shell, and the compiler over what it wrote. */
  async expectStarterToRun(...args) {
    const { folder, next } = JSON.parse(await this.run("npx", ["iii", "init", ...args, "--json"]));
    const shell = (line, env) => this.run("sh", ["-c", `cd "$0" && ${line}`, folder], env);
    const engineAt = next.indexOf("npx iii");
    const [worker, start, signal, show] = next.slice(engineAt + 1);
    const setUp = next.slice(0, engineAt).filter((line) => !line.startsWith("cd "));
    expect(await shell([...setUp, "npx tsc"].join(" && "))).toMatch(/pass 2\b/);

    const engine = startNode(["node_modules/.bin/iii"], { cwd: folder, env: { III_PORT: "0" } });
    onTestFinished(() => engine.end());
    const env = { III_URL: (await addressOf(engine)).url };
    const { pid } = spawn("sh", ["-c", worker], { cwd: folder, env: { ...USER_ENV, ...env }, detached: true });
    onTestFinished(() => void process.kill(-pid, "SIGKILL"));
    const eventually = (line) => expect.poll(() => shell(line, env), { timeout: 120_000, interval: 500 });
    await eventually(start).toContain("Started");
    await shell(signal, env);
    await eventually(show).toMatch(/Result +"piano shipped"/);
  }

  /** Each specifier loads by `import` and by `require`, and our declarations behind it compile. */
  async expectToLoad(specifiers, modules = { module: "nodenext" }) {
    this.write("all.cjs", `for (const name of ${JSON.stringify(specifiers)}) require(name), import(name);`);
    await this.run("node", ["all.cjs"]);
    this.write("all.ts", specifiers.map((name, index) => `export * as entry${index} from "${name}";`).join("\n"));
    expect(typeErrorsOf(join(this.folder, "all.ts"), modules)).toBe("");
  }

  async expectTestEngineToWork(specifier) {
    this.write(
      "test-engine.js",
      `import { startTestEngine } from "${specifier}";
      const { iii, clock, stop } = await startTestEngine({ now: 0 });
      iii.registerFunction("tick", () => console.log(clock.now()));
      iii.registerTrigger({ type: "cron", function_id: "tick", config: { expression: "0 0 * * * *" } });
      await clock.advance("90m");
      await stop();`,
    );
    expect(await this.run("node", ["test-engine.js"])).toBe("3600000\n");
  }
}

/** A config with the default workers on these adapters. */
export function backends(state, queue = state) {
  return {
    workers: [
      { name: "iii-state", config: { adapter: state } },
      { name: "iii-queue", config: { adapter: queue } },
    ],
  };
}
