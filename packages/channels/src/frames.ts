import { EngineError } from "@iii-ts/core";

/** Data, or a text message beside it. */
export type Frame = Buffer | string;

/** It closes only after the writer's last frame. If the writer was cut off, it fails. */
export type Frames = ReadableStream<Frame>;

/** The size at which clients cut their data. */
export const FRAME_BYTES = 64 * 1024;

/** What stands behind a channel. Each method is called at most once, when that end connects. */
export interface Ends {
  read(): Frames;
  /** Cancelling `frames` cuts the writer off. */
  write(frames: Frames): void;
}

export function broken(why: string): EngineError {
  return new EngineError("CHANNEL_BROKEN", why);
}
