export { Backup, type BackupContents } from "./backup.ts";
export { serveBackups } from "./backup-functions.ts";
export { allowOtherData, checkPlacement, describeStray, extendBinding } from "./placement.ts";
export {
  describeHolding,
  findStrays,
  forgetCopies,
  type Home,
  homeOf,
  homesOf,
  labelOf,
  markCopied,
  type Stray,
} from "./strays.ts";
