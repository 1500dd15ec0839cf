import type { WorkerRow } from "@iii-ts/core/worker";
import { useRef } from "preact/hooks";
import type { FunctionBrief } from "../../operations/engine.ts";
import type { Params } from "../client/route.ts";

/** A worker that gives no name is called `host:pid`. */
function hostOf(name: string): string | undefined {
  return /^(.+):\d+$/.exec(name)?.[1];
}

/**
 * The worker that the address names, or its successor after a restart, which has a new id: the one with the same name,
 * or else the unnamed one on the same host that has the same function.
 */
export function useChosenWorker(
  { worker: id, worker_name: name }: Params,
  workers: readonly WorkerRow[],
  functions: readonly FunctionBrief[],
): WorkerRow | undefined {
  const lastKnown = useRef(new Map<string, string>());
  if (name === undefined) return workers.find((each) => each.id === id);
  const own = functions.find(({ worker_names }) => worker_names.includes(name));
  if (own) lastKnown.current.set(name, own.function_id);
  const successor = functions
    .find(({ function_id }) => function_id === lastKnown.current.get(name))
    ?.worker_names.find((each) => hostOf(each) !== undefined && hostOf(each) === hostOf(name));
  const named = (wanted: string | undefined): WorkerRow | undefined => workers.findLast((each) => each.name === wanted);
  return workers.find((each) => each.id === id) ?? named(name) ?? named(successor);
}
