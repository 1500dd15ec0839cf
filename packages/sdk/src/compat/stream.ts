import type { UpdateOp, UpdateOpError } from "@iii-ts/protocol";
import type { DeleteResult, StateSetResult, StateUpdateResult } from "../state.ts";
import type { Unchecked } from "../unchecked.ts";

// `iii-sdk` keeps the ops of `state::update` under `/stream`.
export type { DeleteResult, UpdateOp, UpdateOpError };

type Op<Type> = Extract<UpdateOp, { type: Type }>;

export type UpdateSet = Op<"set">;
export type UpdateRemove = Op<"remove">;
export type UpdateIncrement = Op<"increment">;
export type UpdateDecrement = Op<"decrement">;
export type UpdateMerge = Op<"merge">;
export type UpdateAppend = Op<"append">;
export type MergePath = string | string[];

export type StreamListGroupsInput = { stream_name: string };
export type StreamListInput = StreamListGroupsInput & { group_id: string };
export type StreamGetInput = StreamListInput & { item_id: string };
export type StreamDeleteInput = StreamGetInput;
export type StreamSetInput = StreamGetInput & { data: Unchecked };
export type StreamUpdateInput = StreamGetInput & { ops: UpdateOp[]; skip_failed?: boolean };
export type StreamSetResult<TData = Unchecked> = StateSetResult<TData>;
export type StreamUpdateResult<TData = Unchecked> = StateUpdateResult<TData>;

/** Storage for `createStream`. Without `update`, the stream refuses `stream::update`. */
export interface IStream<TData = Unchecked> {
  get(input: StreamGetInput): Promise<TData | null | undefined>;
  set(input: StreamSetInput): Promise<StreamSetResult<TData> | null>;
  update?(input: StreamUpdateInput): Promise<StreamUpdateResult<TData> | null>;
  delete(input: StreamDeleteInput): Promise<DeleteResult>;
  list(input: StreamListInput): Promise<TData[]>;
  listGroups(input: StreamListGroupsInput): Promise<string[]>;
}

export type StreamTriggerConfig = Partial<StreamGetInput> & { stream_name: string; condition_function_id?: string };

/** What a `stream` trigger delivers, and what the socket sends after the `sync`. */
export interface StreamEvent<TData = Unchecked> {
  type: "stream";
  timestamp: number;
  streamName: string;
  groupId: string;
  id: string | null;
  event:
    | { type: "create" | "update" | "delete"; data: TData }
    | { type: "event"; event: { type: string; data: Unchecked } };
}

/** The same as `iii-sdk` types it, which leaves out what `stream::send` sends. */
export type StreamChangeEvent = Omit<StreamEvent, "id" | "event"> & {
  id?: string;
  event: { type: "create" | "update" | "delete"; data: Unchecked };
};

export interface StreamAuthInput {
  headers: Record<string, string>;
  path: string;
  query_params: Record<string, string[]>;
  addr: string;
}

export type StreamContext = Unchecked;
export type StreamAuthResult = { context?: StreamContext; unauthorized?: boolean };
export type StreamJoinResult = { unauthorized: boolean };

export interface StreamJoinLeaveEvent extends StreamListInput {
  subscription_id: string;
  /** Null for a subscription to the whole group. */
  id?: string | null;
  context?: StreamContext;
}
