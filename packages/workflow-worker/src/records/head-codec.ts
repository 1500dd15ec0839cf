import type { JsonText } from "@iii-ts/core";
import type { Head } from "./head.ts";

// Every step reads and rewrites its run's head, so the fields that most runs have are stored without their names.

export function encodeHead(head: Head): JsonText {
  const {
    uid,
    status,
    revision,
    createdAt,
    updatedAt,
    length,
    bytes,
    steps,
    waits,
    news,
    job,
    owner,
    commit,
    ...rare
  } = head;
  const age = updatedAt - createdAt;
  return JSON.stringify([
    uid,
    status,
    revision,
    createdAt,
    age,
    length,
    bytes,
    steps,
    waits,
    news,
    job,
    owner,
    commit,
    rare,
  ]);
}

export function decodeHead(text: JsonText): Head {
  const [uid, status, revision, createdAt, age, length, bytes, steps, waits, news, job, owner, commit, rare] =
    JSON.parse(text);
  const head = {
    uid,
    status,
    revision,
    createdAt,
    updatedAt: createdAt + age,
    length,
    bytes,
    steps,
    waits,
    news,
    job: job ?? undefined,
    owner: owner ?? undefined,
    commit: commit ?? undefined,
  };
  return Object.assign(head, rare);
}
