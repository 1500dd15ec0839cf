export { Session } from "./session.ts";
export type { Transport } from "./transport.ts";
