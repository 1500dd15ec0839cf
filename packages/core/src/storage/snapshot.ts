/** A copy of a backend's file. It takes disk space until it is released. */
export interface Snapshot {
  readonly bytes: number;
  /** In hexadecimal. */
  readonly sha256: string;
  /** Shorter than `length` only at the end. */
  read(offset: number, length: number): Promise<Buffer>;
  release(): Promise<void>;
}

/**
 * Gives what is committed at the moment of the call, while work goes on. It fixes that moment before it returns its
 * promise, so the snapshots that one synchronous loop starts show the same instant.
 */
export type TakeSnapshot = () => Promise<Snapshot>;
