import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { enqueue, recorded } from "../../../../../test-support/embedded-engine.ts";
import { hasRedis, startRedis } from "../../../../../test-support/redis.ts";
import { deployment, get, onFile, onRedis, queuesOn, range, set, stateOn } from "../../../test-support/deployments.ts";
import { run } from "../../../test-support/in-process.ts";
import { iii, project } from "../../../test-support/project.ts";

const LISTENER = { name: "iii-worker-manager", config: { port: 0 } };

function site() {
  const adapter = onFile();
  return { ...deployment(stateOn(adapter), queuesOn(adapter), LISTENER), data: adapter.config.file_path };
}

const newFolder = () => join(project(), "backup");
const backUp = (engine, folder, ...args) => run(["backup", folder, "--url", engine.addresses[0], ...args]);
const restore = (folder, { config }, ...args) => run(["restore", folder, "--config", config, ...args]);

/** A stopped site whose key was "old" in the backup, and is "new" now. */
async function backedUpSite() {
  const [own, folder] = [site(), newFolder()];
  await own.during(async (engine) => {
    await set(engine, "s", "k", "old");
    expect(await backUp(engine, folder)).toMatchObject({ code: 0 });
    await set(engine, "s", "k", "new");
  });
  return { own, folder, value: () => own.during((engine) => get(engine, "s", "k")) };
}

describe("backup", () => {
  it("misses no work that is crossing between state and a queue", async () => {
    const [own, folder] = [site(), newFolder()];
    const engine = await own.start();
    // Copying takes many turns, in which every baton goes from one file to the other and back.
    await Promise.all(range(3).map((key) => set(engine, "ballast", `${key}`, "x".repeat(2 ** 22))));
    const pass = (baton, lap) =>
      engine.call("state::transaction", {
        writes: [{ type: "set", scope: "laps", key: `${baton}`, value: lap }],
        enqueue: [{ queue: "default", function_id: "carry", data: { baton, lap } }],
      });
    const carried = recorded(engine, "carry", ({ baton, lap }) => pass(baton, lap + 1));
    await Promise.all(range(20).map((baton) => pass(baton, 0)));
    const before = carried.length;
    expect(await backUp(engine, folder)).toMatchObject({ code: 0 });
    expect(carried.length).toBeGreaterThan(before);
    await engine.shutdown();

    const other = site();
    expect(await restore(folder, other)).toMatchObject({ code: 0 });
    const restored = await other.start();
    const resumed = recorded(restored, "carry");
    const laps = await Promise.all(
      range(20).map(async (baton) => ({ baton, lap: await get(restored, "laps", `${baton}`) })),
    );
    await expect.poll(() => resumed).toEqual(expect.arrayContaining(laps));
  });

  it("is its owner's alone, and leaves the engine its lock and no temporary file", async () => {
    const [own, folder] = [site(), newFolder()];
    await backUp(await own.start(), folder);
    const modes = ["", ...fs.readdirSync(folder)].map((name) => [name, fs.statSync(join(folder, name)).mode & 0o777]);
    expect(Object.fromEntries(modes)).toEqual({
      "": 0o700,
      "1-state.sqlite": 0o600,
      "2-queue.sqlite": 0o600,
      "backup.json": 0o600,
    });
    expect(fs.readdirSync(own.data).filter((name) => !/\.sqlite(-wal)?$/.test(name))).toEqual([]);
    // Only another process can tell whether the operating system still holds the lock.
    const { code, stderr } = await iii(["restore", folder, "--config", own.config, "--yes"]).ended;
    expect([code, stderr]).toEqual([4, expect.stringContaining("is in use")]);
  });

  it("copies a stopped engine, and only a stopped one that has data", async () => {
    const [own, folder] = [site(), newFolder()];
    const stopped = () => run(["backup", folder, "--stopped", "--config", own.config]);
    expect(await stopped()).toMatchObject({ code: 3, stderr: expect.stringContaining("no engine has run") });
    await own.during(async (engine) => {
      await enqueue(engine, "default", "work", 7);
      expect(await stopped()).toMatchObject({ code: 4, stderr: expect.stringContaining("in use") });
    });
    expect(fs.readdirSync(join(folder, ".."))).toEqual([]);
    expect(await stopped()).toMatchObject({ code: 0 });
    expect(await stopped()).toMatchObject({ code: 4, stderr: expect.stringContaining("exists already") });
    const other = site();
    await restore(folder, other);
    const jobs = recorded(await other.start(), "work");
    await expect.poll(() => jobs).toEqual([7]);
  });

  it("serves one client at a time, and frees its copy when that one goes", async () => {
    const engine = await site().start();
    await engine.call("engine::backup::begin", {});
    expect(await backUp(engine, newFolder())).toMatchObject({ code: 4, stderr: expect.stringContaining("Another") });
    await engine.call("engine::backup::end", {});
    expect(await backUp(engine, newFolder())).toMatchObject({ code: 0 });
    await expect.poll(async () => (await backUp(engine, newFolder())).code).toBe(0);
  });

  it.skipIf(!hasRedis).each(["yes", "no"])("omits Redis only when told to, with appendonly %s", async (saves) => {
    const redis = await startRedis({ config: [`appendonly ${saves}`] });
    onTestFinished(() => redis.stop());
    const engine = await deployment(stateOn(onRedis(redis)), queuesOn(onFile()), LISTENER).start();
    const folder = newFolder();
    expect(await backUp(engine, folder)).toMatchObject({ code: 4, stderr: expect.stringContaining("redis (state)") });
    expect((await backUp(engine, folder, "--files-only")).stdout).toContain("Not in this backup: redis (state)");
    expect(await restore(folder, site())).toMatchObject({ code: 4, stderr: expect.stringContaining("not those of") });
  });
});

describe("restore", () => {
  it("asks first, and keeps the earlier data aside", async () => {
    const { own, folder, value } = await backedUpSite();
    expect(await restore(folder, own)).toMatchObject({ code: 4, stderr: expect.stringContaining("--yes") });
    expect(await value()).toBe("new");
    const [aside] = JSON.parse((await restore(folder, own, "--yes", "--json")).stdout).set_aside;
    expect(await value()).toBe("old");
    expect(await deployment(stateOn(onFile(aside))).during((engine) => get(engine, "s", "k"))).toBe("new");
  });

  it("replaces files that no longer open", async () => {
    const { own, folder, value } = await backedUpSite();
    fs.writeFileSync(join(own.data, "state.sqlite"), "not a database, by any means".repeat(100));
    fs.truncateSync(join(own.data, "queue.sqlite"));
    expect(await restore(folder, own, "--yes")).toMatchObject({ code: 0 });
    expect(await value()).toBe("old");
  });

  const edit = (name, change) => (folder) =>
    fs.writeFileSync(join(folder, name), change(fs.readFileSync(join(folder, name))));
  it.each([
    ["checksum", edit("2-queue.sqlite", (bytes) => bytes.fill(7, 5000, 5001))],
    ["is missing", (folder) => fs.rmSync(join(folder, "2-queue.sqlite"))],
    ["not a finished backup", (folder) => fs.rmSync(join(folder, "backup.json"))],
    ["is damaged", edit("backup.json", (bytes) => bytes.subarray(0, 50))],
    ["Upgrade", edit("backup.json", (bytes) => `${bytes}`.replace('"format": 1', '"format": 2'))],
  ])("refuses a backup and changes nothing: %s", async (reason, spoil) => {
    const { own, folder, value } = await backedUpSite();
    spoil(folder);
    expect(await restore(folder, own, "--yes")).toMatchObject({ code: 4, stderr: expect.stringContaining(reason) });
    expect(fs.readdirSync(own.data)).toEqual(["queue.sqlite", "state.sqlite"]);
    expect(await value()).toBe("new");
  });

  it.each([1, 2, 3, 4])(
    "lets no engine start after it was cut short at rename %i, until it is run again",
    async (nth) => {
      const { own, folder, value } = await backedUpSite();
      const { renameSync } = fs;
      const rename = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
        if (rename.mock.calls.length === nth) throw new Error("cut short");
        renameSync(from, to);
      });
      const interrupted = await restore(folder, own, "--yes");
      rename.mockRestore();
      expect(interrupted.stderr).toContain("cut short");
      await expect(own.start()).rejects.toThrow("Run iii restore again");
      expect(await restore(folder, own, "--yes")).toMatchObject({ code: 0 });
      expect(await value()).toBe("old");
    },
  );
});
