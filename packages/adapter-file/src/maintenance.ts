// For tools that work on the files while no engine has them. Importing this registers nothing.
export { faultOfCopy, pathOf } from "./backup/files.ts";
export { type Replacement, replaceFiles } from "./backup/replace.ts";
export { syncFolder } from "./database/folder.ts";
