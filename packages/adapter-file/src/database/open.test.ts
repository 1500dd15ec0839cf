import fs from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { Rig, spyOnOpen, times } from "../test-rig.ts";

function plant(path: string, content = "x") {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
}

function runSql(path: string, sql: string) {
  new Sqlite(path).exec(sql).close();
}

function replaceWithForeign(path: string) {
  fs.rmSync(path);
  runSql(path, "CREATE TABLE notes (text)");
}

describe("opening", () => {
  it("makes nested folders under the base folder, and a private file with a write-ahead log", async () => {
    const rig = new Rig();
    const [state, sqlite] = await spyOnOpen(() => rig.state("a/b"));
    const location = join(rig.baseDir, "a/b/state.sqlite");
    expect(state.guarantees).toEqual({ survives: "power-loss", shared: false, location });
    expect(fs.statSync(location).mode & 0o777).toBe(0o600);
    const pragmas = ["journal_mode", "synchronous", "fullfsync", "user_version"];
    expect(pragmas.map((name) => sqlite.pragma(name, { simple: true }))).toEqual(["wal", 1, 1, 1]);
  });

  it("refuses a second engine, in this process and then in another, until the first has closed", async () => {
    const rig = new Rig();
    const first = await rig.state();
    await expect(rig.state()).rejects.toThrow(/in use by another engine.*its own file_path/);
    const { output } = await rig.inChild(`await open("state").catch((error) => console.log(error.message));`);
    expect(output).toMatch(/in use by another engine/);
    await first.set("s", "k", "1");
    await first.destroy();
    expect(await (await rig.state()).get("s", "k")).toBe("1");
  });

  it.each<[string, (path: string) => void, RegExp]>([
    ["a newer format", (path) => runSql(path, "PRAGMA user_version = 3"), /has format 3.*Upgrade/],
    ["another program's database", replaceWithForeign, /not an iii-ts state\.sqlite/],
    ["a queue file", (path) => fs.copyFileSync(join(path, "../queue.sqlite"), path), /not an iii-ts state\.sqlite/],
    ["a text file", (path) => plant(path, "hello ".repeat(500)), /damaged.*backup/],
    ["an emptied file", (path) => fs.truncateSync(path), /damaged.*empty/],
    ["a truncated file", (path) => fs.truncateSync(path, 65_536), /damaged.*backup/],
    ["an overwritten page", (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(7, 65_536, 69_632)), /damaged/],
    ["a file without its table", (path) => runSql(path, "DROP TABLE entries"), /damaged.*entries/],
  ])("refuses %s and leaves it as it is", async (_, spoil, message) => {
    const rig = new Rig();
    await (await rig.queue()).destroy();
    const state = await rig.state();
    await Promise.all(times(500, (index) => state.set("s", `k${index}`, `"${"v".repeat(200)}"`)));
    await state.destroy();
    const path = join(rig.folder, "state.sqlite");
    spoil(path);
    const before = fs.readFileSync(path);
    await expect(rig.state()).rejects.toMatchObject({ path: ["file_path"], problem: expect.stringMatching(message) });
    expect(fs.readFileSync(path).equals(before)).toBe(true);
    expect(fs.readdirSync(rig.folder).sort()).toEqual(["queue.sqlite", "state.sqlite"]);
  });

  it("refuses a log whose database is gone", async () => {
    const rig = new Rig();
    plant(join(rig.folder, "queue.sqlite-wal"));
    await expect(rig.queue()).rejects.toThrow(/it is missing/);
    expect(fs.readdirSync(rig.folder)).toEqual(["queue.sqlite-wal"]);
  });

  it("refuses a file_path that is a file, or under one", async () => {
    const rig = new Rig();
    plant(join(rig.baseDir, "store.db"));
    await expect(rig.state("store.db")).rejects.toThrow(/is a file\. Set file_path to a folder/);
    await expect(rig.state("store.db/inner")).rejects.toThrow(/Cannot write to .*another folder/);
  });

  // Permissions do not bind root.
  if (process.getuid?.() !== 0)
    it("refuses a read-only folder", async () => {
      const rig = new Rig();
      fs.mkdirSync(rig.folder, { mode: 0o500 });
      await expect(rig.state()).rejects.toThrow(/Cannot write to .*permissions/);
    });
});

describe("the original iii's data", () => {
  it.each(["data/users.bin", "data/state_store/users.bin", "kv_store_data.db/users.bin"])(
    "is found by default at %s, and not when file_path names another folder",
    async (file) => {
      const rig = new Rig();
      plant(join(rig.baseDir, file));
      await expect(rig.state()).rejects.toThrow(/data of the original iii .*users\.bin/);
      await expect(rig.queue()).rejects.toThrow(/data of the original iii/);
      expect(fs.existsSync(join(rig.folder, "state.sqlite"))).toBe(false);
      await expect(rig.state("fresh")).resolves.toBeDefined();
    },
  );

  it("is refused in a named folder only until our file is there", async () => {
    const rig = new Rig();
    await (await rig.state("old")).destroy();
    plant(join(rig.baseDir, "old/users.bin"));
    await expect(rig.queue("old")).rejects.toThrow(/data of the original iii/);
    await expect(rig.state("old")).resolves.toBeDefined();
  });
});
