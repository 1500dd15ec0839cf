import type { RunAddress, WaitTarget } from "@iii-ts/core/protocol";
import { hrefOf } from "../client/route.ts";

export function linkToRun({ workflow, id }: RunAddress): string {
  return hrefOf("workflows", { workflow, run: id });
}

/** The page of the key, job or child that a step waits for. */
export function linkToTarget({
  scope,
  key,
  queue,
  job_id,
  workflow,
  id,
}: WaitTarget): { href: string; label: string } | undefined {
  if (scope !== undefined) return { href: hrefOf("state", { scope, key }), label: "Open key" };
  if (job_id !== undefined) return { href: hrefOf("queues", { name: queue, job: job_id }), label: "Open job" };
  return workflow === undefined || id === undefined
    ? undefined
    : { href: linkToRun({ workflow, id }), label: "Open run" };
}
