export type { Roster } from "./links/links.ts";
export { Router } from "./router.ts";
