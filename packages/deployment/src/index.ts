export { canHoldRoster, type Deployment, deploymentOf, type Reported } from "./deployment.ts";
export { ROSTER_SCOPE } from "./roster-store.ts";
