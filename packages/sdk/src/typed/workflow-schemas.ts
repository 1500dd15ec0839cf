import { describeUnknown } from "@iii-ts/protocol";
import { invalidArgument } from "../failures.ts";
import { only } from "../option-checks.ts";
import { type Eventually, type Schema, validateOutgoing, validateReceived } from "./validation.ts";
import type { AnyWorkflow } from "./workflow-definition.ts";

export interface StartOptions {
  /** The same id gives the same run, for as long as that is kept. Default: a new one. */
  id?: string;
  /** Runs with the same key take turns, in the order of their starts, each from its start to its end. */
  key?: string;
}

export interface StartRequest extends StartOptions {
  workflow: string;
  tag?: string;
  input?: unknown;
}

const checkStartOptions = only<StartOptions>("start", { id: true, key: true });

/** The request that `workflow::start` and a transaction's `start` list take. */
export function startRequest(workflow: AnyWorkflow, input: unknown, options?: StartOptions): StartRequest {
  if (!workflow?.isWorkflow) throw invalidArgument("Only what defineWorkflow gave can be started.");
  checkStartOptions(options);
  return { ...options, workflow: workflow.id, tag: workflow.tag, input };
}

const inputOf = (id: string) => (): string => `The input of ${JSON.stringify(id)}`;
const signalOf = (name: string) => (): string => `The signal ${JSON.stringify(name)}`;

export function checkInput({ id, input }: AnyWorkflow, value: unknown): Eventually<unknown> {
  return validateOutgoing(input, value, inputOf(id));
}

export function readInput({ id, input }: AnyWorkflow, value: unknown): Eventually<unknown> {
  return validateReceived(input, value, inputOf(id));
}

/** Throws if the definition lists its signals, and not this one. */
export function signalSchema({ signals }: AnyWorkflow, name: string): Schema | undefined {
  if (!signals || Object.hasOwn(signals, name)) return (signals as Record<string, Schema> | undefined)?.[name];
  throw invalidArgument(describeUnknown("signal", name, Object.keys(signals)));
}

export function checkSignal(workflow: AnyWorkflow, name: string, data: unknown): Eventually<unknown> {
  return validateOutgoing(signalSchema(workflow, name), data, signalOf(name));
}

export function readSignal(workflow: AnyWorkflow, name: string, data: unknown): Eventually<unknown> {
  return validateReceived(signalSchema(workflow, name), data, signalOf(name));
}
