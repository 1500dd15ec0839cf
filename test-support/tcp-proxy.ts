export { startProxy } from "../packages/adapter-testkit/src/proxy.ts";
