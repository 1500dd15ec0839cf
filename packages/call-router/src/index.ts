export { Broadcasts } from "./broadcasts.ts";
export type { Roster } from "./links/links.ts";
export { Router } from "./router.ts";
