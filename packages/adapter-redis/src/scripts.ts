/// <reference path="./lua.d.ts" />
import { createHash } from "node:crypto";
import anchor from "./lua/anchor.lua";
import answer from "./lua/answer.lua";
import guard from "./lua/batch/guard.lua";
import receipts from "./lua/batch/receipts.lua";
import request from "./lua/batch/request.lua";
import run from "./lua/batch/run.lua";
import upload from "./lua/batch/upload.lua";
import common from "./lua/common.lua";
import field from "./lua/field.lua";
import mark from "./lua/mark.lua";
import bodies from "./lua/queue/bodies.lua";
import consumers from "./lua/queue/consumers.lua";
import enqueue from "./lua/queue/enqueue.lua";
import exchange from "./lua/queue/exchange.lua";
import history from "./lua/queue/history.lua";
import inboxes from "./lua/queue/inboxes.lua";
import index from "./lua/queue/index.lua";
import inspect from "./lua/queue/inspect.lua";
import jobs from "./lua/queue/jobs.lua";
import keys from "./lua/queue/keys.lua";
import moves from "./lua/queue/moves.lua";
import operate from "./lua/queue/operate.lua";
import plain from "./lua/queue/plain.lua";
import reassign from "./lua/queue/reassign.lua";
import records from "./lua/queue/records.lua";
import regroup from "./lua/queue/regroup.lua";
import transfer from "./lua/queue/transfer.lua";
import commit from "./lua/state/commit.lua";
import read from "./lua/state/read.lua";

export interface Script {
  source: string;
  sha: string;
  mayWrite: boolean;
}

/** Each part sees the locals of those before it. The header makes Redis refuse a script whole or not at all. */
function script(flags: string, ...parts: string[]): Script {
  const source = [`#!lua flags=${flags}`, "local function run()", common, ...parts, "end", answer].join("\n");
  return { source, sha: createHash("sha1").update(source).digest("hex"), mayWrite: flags !== "no-writes" };
}

const storageParts = [records, bodies, jobs, index, inboxes, moves, keys, plain];
const queueOperations = [enqueue, consumers, inspect, history, exchange, operate, reassign, regroup, transfer];
const batchParts = [receipts, request, guard, ...storageParts, ...queueOperations, commit, run];

export const SCRIPTS = {
  batch: script("", ...batchParts),
  /** Lets a server that has reached `maxmemory` drain. */
  batchWhenFull: script("allow-oom", ...batchParts),
  upload: script("allow-oom", receipts, upload),
  readState: script("no-writes", read),
  setField: script("allow-oom", field),
  anchor: script("allow-oom", anchor),
  mark: script("allow-oom", mark),
};
