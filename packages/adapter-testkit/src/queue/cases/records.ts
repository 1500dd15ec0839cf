import type { Records } from "@iii-ts/core";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

const recordsOf = ({ adapter }: Rig): Records => adapter.records as Records;
const listed = async (rig: Rig, prefix = ""): Promise<object> => Object.fromEntries(await recordsOf(rig).list(prefix));

export const recordCases: QueueCase[] = needing("records", [
  queueCase("lists by prefix the last value of each name, exactly", [], async (rig) => {
    const value = '{"n":9007199254740993,"list":[]}';
    expect(await listed(rig)).toEqual({});
    for (const name of ["a/é*{", "a/gone", "b/other"]) await recordsOf(rig).put(name, "1");
    await recordsOf(rig).put("a/é*{", value);
    for (const name of ["a/gone", "a/never"]) await recordsOf(rig).put(name, undefined);
    expect(await listed(rig, "a/")).toEqual({ "a/é*{": value });
    expect((await rig.adapter.inspect?.inboxes()) ?? []).toEqual([]);
  }),

  queueCase("keeps them through a restart", ["durable"], async (rig) => {
    await recordsOf(rig).put("a", "1");
    expect(await listed(await rig.restart())).toEqual({ a: "1" });
  }),

  queueCase("shows them to other engines", ["shared"], async (rig) => {
    const other = await rig.anotherEngine();
    await recordsOf(rig).put("a", "1");
    await recordsOf(other).put("a", "2");
    await rig.trial.eventually(async () => expect(await listed(rig)).toEqual({ a: "2" }));
  }),
]);
