import { ConfigError } from "@iii-ts/core";

/** A reason not to start. Whoever throws one has left the user's files as they were. */
export function refusal(problem: string, cause?: unknown): ConfigError {
  return new ConfigError(["file_path"], problem, { cause });
}

export function damaged(path: string, detail: string, cause?: unknown): ConfigError {
  return refusal(
    `${path} is damaged (${detail}). Restore it from a backup, or move it and its -wal file away to start empty.`,
    cause,
  );
}

export function unusable(path: string, cause: unknown): ConfigError {
  return refusal(
    `Cannot write to ${path} (${(cause as Error).message}). Check its permissions and the disk's free space, or set file_path to another folder.`,
    cause,
  );
}
