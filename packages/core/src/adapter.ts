// What an adapter may need beyond the package's root.

export {
  type Access,
  type Admission,
  CHUNK_JOBS,
  type Changes,
  compareTurns,
  type EnqueueCalls,
  type Eventually,
  InboxMap,
  type InboxRow,
  type InboxTable,
  type IndexEntry,
  type IndexRange,
  inCallOrder,
  type JobRow,
  KEYS,
  type KeyLimits,
  type KeyName,
  lengthOf,
  NO_FUNCTION,
  type Notes,
  type Order,
  positionIn,
  type Range,
  type RowStore,
  type Stage,
  type Tables,
  type Texts,
  type Update,
} from "@iii-ts/queue-rules";
export type { ShardPlace } from "./adapters/kinds.ts";
export { describeShard, requireShardCount, UNSHARDED } from "./adapters/shards.ts";
export { parseRequest } from "./calls/request.ts";
export { isConfigError } from "./config/config-error.ts";
export { Listeners } from "./flow/listeners.ts";
export { logFailure, throttledWarnings, type Warn } from "./observe/throttled-warnings.ts";
export { UNREADABLE_HEADERS } from "./queue/adapter.ts";
export { digest, newJobId } from "./queue/ids.ts";
export { bodiesToShare, LARGE_BODY_LENGTH } from "./queue/large-bodies.ts";
export { PumpConsumer } from "./queue/pump/pump-consumer.ts";
export { deriveJobStore, type RowBackend, type RowJobStore } from "./queue/rows/derive.ts";
export { keyId } from "./state/key-id.ts";
export { RESERVED_SCOPE_PREFIX } from "./state/records.ts";
export type { ScannedEntry } from "./state/scan.ts";
export { isUpdateStored } from "./state/write.ts";
export type { Mailbox, MessageListener, Messages } from "./storage/messages.ts";
export { KeyedTurns } from "./timing/keyed-turns.ts";
export { Outstanding } from "./timing/outstanding.ts";
export { repeat } from "./timing/repeat.ts";
export { Turnstile } from "./timing/turnstile.ts";
