import { expect } from "vitest";
import { needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { HOUR_MS } from "../../trial.ts";
import { job, QUEUE } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";

const [OLD, NEW] = ['old "é",\\', "new %1"];

export const reassignCases: QueueCase[] = needing("reassign", [
  queueCase("hands a long backlog to another function, in its order", ["group", "runAt", "routing"], async (rig) => {
    const ids = numbered("j", 1500);
    const groupAt = (index: number): string | undefined => (index < 3 ? "g" : index < 700 ? "h" : undefined);
    await rig.enqueue(
      job("other", { functionId: "other" }),
      job("delayed", { functionId: OLD, group: "h", runAt: Date.now() + HOUR_MS }),
      ...ids.map((id, index) => job(id, { functionId: OLD, group: groupAt(index) })),
    );
    const receiver = await rig.receive({ demand: { jobs: 1, functions: new Set([NEW]) } });
    const { control } = rig.adapter;
    expect(await control.reassign?.(QUEUE, OLD, NEW)).toBe(ids.length + 1);
    expect(await control.reassign?.(QUEUE, OLD, NEW)).toBe(0);
    expect(await control.get(QUEUE, "delayed")).toMatchObject({ functionId: NEW, status: "delayed" });
    expect(await control.get(QUEUE, "other")).toMatchObject({ functionId: "other" });
    expect(await control.get(QUEUE, "j1499")).toMatchObject({ functionId: NEW, body: job("j1499").body });
    await receiver.finish(["j0000", "j0001", "j0002", "j0700"]);
  }),
]);
