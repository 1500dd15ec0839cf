export { type Backup, type BackupContents, backupContents, takeBackup } from "./backup.ts";
export { serveBackups } from "./backup-functions.ts";
export { type EntryTerms, type OpenEntry, openEntry, prepareEntry, termsOf } from "./entries.ts";
export { mostDurable, withKeeper } from "./keeper.ts";
export { describeHolding, type Holding, isKept, type Layout } from "./layout.ts";
export { allowOtherData, checkPlacement, describeStray, extendSubscription, isAboutPlacement } from "./placement.ts";
export { findStrays, forgetCopies, holdsJobs, markCopied, type Stray } from "./strays.ts";
