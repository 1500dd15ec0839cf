export { type Backup, type BackupContents, backupContents, takeBackup } from "./backup.ts";
export { serveBackups } from "./backup-functions.ts";
export {
  type EntryTerms,
  isSameEntry,
  type OpenEntry,
  openEntriesOf,
  openEntry,
  prepareEntry,
  prepareShards,
  scopesOf,
  termsOf,
} from "./entries.ts";
export { keeps, mostDurable, withKeeper } from "./keeper.ts";
export { describeHolding, type Holding, isKept, type Layout } from "./layout.ts";
export { allowOtherData, checkPlacement, describeStray, extendSubscription, isAboutPlacement } from "./placement.ts";
export { findStrays, forgetCopies, holdsJobs, markCopied, type Stray } from "./strays.ts";
