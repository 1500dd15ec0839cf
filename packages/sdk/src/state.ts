import type { UpdateOp, UpdateOpError } from "@iii-ts/protocol";
import type { Unchecked } from "./unchecked.ts";

export enum StateEventType {
  Created = "state:created",
  Updated = "state:updated",
  Deleted = "state:deleted",
}

interface Change<Type extends StateEventType, Before, After> {
  type: "state";
  event_type: Type;
  scope: string;
  key: string;
  old_value: Before;
  new_value: After;
}

/** What a `state` trigger delivers. Checking `event_type` tells which of the two values exist. */
export type StateEvent<TData = Unchecked> =
  | Change<StateEventType.Created, null, TData>
  | Change<StateEventType.Updated, TData, TData>
  | Change<StateEventType.Deleted, TData, null>;

/** The same event as `iii-sdk` types it. */
export interface StateEventData<TData = Unchecked> {
  type: "state";
  event_type: StateEventType;
  scope: string;
  key: string;
  old_value?: TData;
  new_value?: TData;
}

export type StateGetInput = { scope: string; key: string };
export type StateSetInput = StateGetInput & { value: Unchecked };
export type StateDeleteInput = StateGetInput;
export type StateUpdateInput = StateGetInput & { ops: UpdateOp[]; skip_failed?: boolean };
export type StateListInput = { scope: string; prefix?: string };

export type StateSetResult<TData = Unchecked> = { old_value?: TData; new_value: TData };
export type StateUpdateResult<TData = Unchecked> = StateSetResult<TData> & { errors?: UpdateOpError[] };
/** For a program's own `IState`. `state::delete` itself returns the bare value. */
export type StateDeleteResult = { old_value?: Unchecked };
export type DeleteResult = StateDeleteResult;

/** The shape that `iii-sdk` suggests for a program's own wrapper around `state::*`. */
export interface IState {
  get<TData>(input: StateGetInput): Promise<TData | null>;
  set<TData>(input: StateSetInput): Promise<StateSetResult<TData> | null>;
  delete(input: StateDeleteInput): Promise<StateDeleteResult>;
  list<TData>(input: StateListInput): Promise<TData[]>;
  update<TData>(input: StateUpdateInput): Promise<StateUpdateResult<TData> | null>;
}
