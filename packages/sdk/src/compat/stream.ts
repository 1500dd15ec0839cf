import type { UpdateOp, UpdateOpError } from "@iii-ts/protocol";

// `iii-sdk` keeps the ops of `state::update` under `/stream`.
export type { DeleteResult } from "../state.ts";
export type { UpdateOp, UpdateOpError };

type Op<Type> = Extract<UpdateOp, { type: Type }>;

export type UpdateSet = Op<"set">;
export type UpdateRemove = Op<"remove">;
export type UpdateIncrement = Op<"increment">;
export type UpdateDecrement = Op<"decrement">;
export type UpdateMerge = Op<"merge">;
export type UpdateAppend = Op<"append">;
export type MergePath = string | string[];
