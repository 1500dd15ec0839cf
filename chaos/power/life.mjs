// One run of an engine on files. It prints the id of each operation as soon as that is acknowledged.
import fs, { writeSync } from "node:fs";
import { createRequire } from "node:module";

const { folder, life, operations, repeated, synchronous } = JSON.parse(process.argv[2]);
const CLIENTS = 6;

// A short log is checkpointed and wraps many times in a run.
const Sqlite = createRequire(import.meta.resolve("@iii-ts/adapter-file"))("better-sqlite3");
const { exec, pragma } = Sqlite.prototype;
Sqlite.prototype.pragma = function (sql, options) {
  return pragma.call(this, sql.replace(/wal_autocheckpoint = \d+/, "wal_autocheckpoint = 100"), options);
};
Sqlite.prototype.exec = function (sql) {
  return exec.call(this, synchronous ? sql.replace(/synchronous = \w+/, `synchronous = ${synchronous}`) : sql);
};

// The adapter syncs the log itself, and on another thread if that is slow. Every other run sees a slow disk.
const { fdatasync, fdatasyncSync } = fs;
fs.fdatasync = (descriptor, done) => (synchronous === "OFF" ? done() : fdatasync(descriptor, done));
fs.fdatasyncSync = (descriptor) => {
  if (synchronous !== "OFF") fdatasyncSync(descriptor);
  if (life % 2 === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
};

const { OPERATIONS, startApplication } = await import("./application.mjs");
const { engine, stop } = await startApplication(folder);
const kinds = Object.keys(OPERATIONS);

async function perform(id) {
  writeSync(1, `sent ${id}\n`);
  await engine.call(...OPERATIONS[id.split("-")[0]].call(id));
  writeSync(1, `acknowledged ${id}\n`);
}

await Promise.all(repeated.map(perform));
let count = 0;
await Promise.all(
  Array.from({ length: CLIENTS }, async () => {
    while (count < operations) await perform(`${kinds[count % kinds.length]}-${life}-${count++}`);
  }),
);
await stop();
