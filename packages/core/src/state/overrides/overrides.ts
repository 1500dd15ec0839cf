import { EngineError } from "@iii-ts/protocol";
import { isFinished, layersOf } from "../../wrapping/members.ts";
import type { StateAdapter } from "../adapter.ts";

const DATA_METHODS = ["get", "list", "set", "delete", "update"] as const;
const TRANSACTIONAL_METHODS = ["read", "scan", "commit"] as const;

export type ValueMethod = (typeof DATA_METHODS)[number] | (typeof TRANSACTIONAL_METHODS)[number];

/**
 * Of the methods that values pass through, those that the outermost author wrote. The rest are inherited: copied
 * from a finished adapter, or left to a base class.
 */
export function ownMethodsOf(adapter: StateAdapter): ReadonlySet<ValueMethod> {
  const layers = layersOf(adapter);
  const depthsOf = (name: string): number[] =>
    layers.flatMap((layer, depth) => (Object.hasOwn(layer, name) ? depth : []));
  const depthOfOverride = (name: string): number => {
    const [nearest, shadowed] = depthsOf(name);
    return shadowed === undefined ? Infinity : (nearest as number);
  };
  const subclassDepth = Math.min(...DATA_METHODS.map(depthOfOverride));
  // A field does not tell which constructor set it, so under a subclass only a visible override counts.
  const isOwnPart = depthOfOverride("transactional") <= subclassDepth;
  const { transactional } = adapter;
  return new Set([
    ...DATA_METHODS.filter((name) => !isFinished(adapter[name]) && Math.min(...depthsOf(name)) <= subclassDepth),
    ...TRANSACTIONAL_METHODS.filter((name) => transactional && isOwnPart && !isFinished(transactional[name])),
  ]);
}

/** A base class that copies another adapter's methods into fields hides those of its subclasses, which never run. */
export function refuseHiddenOverrides(adapter: StateAdapter): void {
  const prototype = Object(Object.getPrototypeOf(adapter));
  const hidden = DATA_METHODS.find(
    (name) => isFinished(adapter[name]) && prototype[name] && !isFinished(prototype[name]),
  );
  if (!hidden) return;
  throw new EngineError(
    "INVALID_ADAPTER",
    `The method ${hidden} of the adapter class ${adapter.constructor.name} is hidden by a field of that name, so it would never run. Use wrapAdapter.`,
  );
}
