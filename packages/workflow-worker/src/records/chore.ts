import type { RunAddress, StepResult } from "@iii-ts/core/protocol";
import type { WaitAddress } from "./head.ts";

export const CHORE_FUNCTION = "workflow::chore";

export type Outcome = Pick<StepResult, "value" | "error" | "attempts">;

/** What a commit leaves to be done later, or in another shard. Each may be done twice. */
export type Chore =
  | { do: "wake"; wait: WaitAddress }
  | { do: "settle"; wait: WaitAddress; outcome: Outcome }
  | { do: "start"; run: RunAddress; input: unknown; key?: string; tag?: string; parent: WaitAddress }
  | { do: "cancel"; run: RunAddress; parent: WaitAddress }
  | { do: "cancel-job"; queue: string; id: string }
  | { do: "check-job"; queue: string; id: string; wait: WaitAddress }
  | { do: "unfollow"; follower: string }
  | { do: "pass-turn"; workflow: string; key: string; ticket: number }
  /** With `outcome`, the run goes too, unless it was restarted. */
  | { do: "purge"; run: RunAddress; uid: string; outcome?: number };
