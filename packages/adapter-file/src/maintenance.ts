// For tools that work on the files while no engine has them. Importing this registers nothing.
export { faultOfCopy } from "./backup/files.ts";
export { type Replacement, replaceFiles } from "./backup/replace.ts";
export { pathOf, syncFolder } from "./database/folder.ts";
