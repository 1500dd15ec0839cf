export { type AccessConfig, type AccessRequest, AccessRule, accessSettings, type Refusal } from "./access.ts";
export { hostnameOf, isLoopback, originOf } from "./addresses.ts";
export { type Answer, refuseUpgrade, respond } from "./answers.ts";
export type { App } from "./app.ts";
export { GOING_AWAY, goAway } from "./go-away.ts";
export { HttpHost, type Upgrade } from "./host.ts";
export { listen } from "./listen.ts";
export { LISTENER_LABEL, labelsOf, listenerAccess } from "./services.ts";
