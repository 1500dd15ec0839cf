import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EngineBuilder, silentLogger } from "@iii-ts/core";
import "@iii-ts/worker-manager";
import { expect, onTestFinished, test } from "vitest";
import { run } from "../../engine-cli/test-support/in-process.ts";
import { iii, project } from "../../engine-cli/test-support/project.ts";
import "./index.ts";

/** A folder in which commands note what they do, a line at a time. */
function notebook() {
  const folder = project();
  const file = join(folder, "notes");
  return { folder, file, lines: () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []) };
}

async function engineRunning(config, listener = {}) {
  const errors = [];
  const engine = await new EngineBuilder({ log: { ...silentLogger, error: (fields) => errors.push(fields) } })
    .addWorker("iii-exec", config)
    .addWorker("iii-worker-manager", { port: 0, ...listener })
    .build();
  onTestFinished(() => engine.shutdown());
  return { engine, errors };
}

/** A process that has ended and waits to be reaped counts as gone. */
function isRunning(pid) {
  try {
    return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    try {
      return process.kill(Number(pid), 0);
    } catch {
      return false;
    }
  }
}

test("lines run in order, with the listener's address and token", async () => {
  const { file, lines } = notebook();
  const exec = [`sleep 0.05; echo "$III_URL" >> ${file}`, `echo "$III_TOKEN" >> ${file}`];
  const { engine } = await engineRunning({ exec }, { token: "a+b&c" });
  await expect.poll(lines).toEqual([`${engine.addresses[0]}/?token=a%2Bb%26c`, "a+b&c"]);
});

test("a line that fails runs again with a growing wait, without its leftovers, and holds the next back", async () => {
  const { file, lines } = notebook();
  const exec = [`sleep 600 & echo $! >> ${file}; test $(wc -l < ${file}) -eq 3`, `echo next >> ${file}`];
  const { engine, errors } = await engineRunning({ exec });
  await expect.poll(() => lines()[3]).toBe("next");
  expect(errors).toMatchObject([250, 500].map((backoff_ms) => ({ error: "exit status 1", backoff_ms })));
  const pids = lines().slice(0, 3);
  expect(pids.map(isRunning)).toEqual([false, false, true]);
  await engine.shutdown();
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test("a change in a watched folder, made after the start, ends the last line gently and starts from the first", async () => {
  const { folder, file, lines } = notebook();
  const server = `trap 'echo stopped >> ${file}; exit' TERM; echo serving >> ${file}; sleep 600 & wait`;
  const exec = [`echo built >> ${file}`, server];
  await engineRunning({ exec, watch: [`${folder}/(app)/src/**/*.{ts,js}`], stop_timeout_ms: "20s" });
  await expect.poll(lines).toEqual(["built", "serving"]);
  mkdirSync(join(folder, "(app)/src/deep"), { recursive: true });
  writeFileSync(join(folder, "(app)/src/deep/a.ts"), "");
  await expect.poll(() => lines().slice(0, 5)).toEqual(["built", "serving", "stopped", "built", "serving"]);
});

test("a shutdown signals the commands only after the drain, and kills one that ignores it", async () => {
  const { file, lines } = notebook();
  const exec = [`(trap '' TERM; exec sh -c 'echo $$ >> ${file}; exec sleep 600') & echo $$ >> ${file}; wait`];
  const { engine } = await engineRunning({ exec, stop_timeout_ms: 50 });
  await expect.poll(lines).toHaveLength(2);
  const runningAtDrain = new Promise((resolve) => {
    const drain = async () =>
      resolve(await new Promise((later) => setTimeout(() => later(lines().map(isRunning)), 100)));
    engine.lifecycle.workers.push({ name: "slow", worker: { drain } });
  });
  await engine.shutdown();
  expect(await runningAtDrain).toEqual([true, true]);
  await expect.poll(() => lines().filter(isRunning)).toEqual([]);
});

test("kill -9 of the engine leaves nothing behind, even as a command starts", async () => {
  const { folder, lines } = notebook();
  const stubborn = "trap '' TERM; sleep 600 & echo $! >> notes; echo $$ >> notes; kill -9 $PPID; wait";
  const exec = ["sleep 600 & echo $! >> notes", stubborn];
  const workers = [{ class: "modules::shell::ExecModule", config: { exec, stop_timeout_ms: 1 } }];
  writeFileSync(join(folder, "config.yaml"), JSON.stringify({ workers }));
  await iii([], { cwd: folder, env: { PATH: process.env.PATH } }).ended;
  expect(lines()).toHaveLength(3);
  await expect.poll(() => lines().filter(isRunning)).toEqual([]);
});

test("neither a command that reads the config nor a start that fails runs anything", async () => {
  const { folder, file, lines } = notebook();
  const exec = { exec: [`echo ran >> ${file}`] };
  const config = join(folder, "config.yaml");
  writeFileSync(config, JSON.stringify({ workers: [{ name: "iii-exec", config: exec }] }));
  expect(await run(["config", "check", config])).toMatchObject({ code: 0 });
  const { engine } = await engineRunning({ exec: [`sleep 0.2; echo control >> ${file}`] });
  await expect(engineRunning(exec, { port: new URL(engine.addresses[0]).port })).rejects.toThrow("already in use");
  await expect.poll(lines).toEqual(["control"]);
});
