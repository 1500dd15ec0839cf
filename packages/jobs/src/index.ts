export { Asides, SHARING_POLL_MS, unfinishedIn } from "./bindings/asides.ts";
export type { BindingPlan, Turn } from "./bindings/binding-plan.ts";
export { Bindings } from "./bindings/bindings.ts";
export { offlineRetention, parseDurableTrigger } from "./bindings/trigger-config.ts";
export { Counter, countersOf } from "./counters.ts";
export { controlFor, type JobSource, jobsOf } from "./directory.ts";
export { encodeHeaders, groupName, headersOf, readableHeadersOf, tagList } from "./envelope.ts";
export { Inflow } from "./flow/inflow.ts";
export { addSourceDiscovery } from "./health/discovery.ts";
export type { Fault } from "./health/faults.ts";
export type { BlindSpot, Verdict } from "./health/verdict.ts";
export { type Backlog, backlogOf, describeInbox, type InboxName } from "./operations/backlog.ts";
export type { ErrorGroup, ErrorGroups } from "./operations/error-groups.ts";
export { viewOf } from "./operations/job-view.ts";
export type { InboxOverview, Overview } from "./operations/overview.ts";
export type { PurgePreview } from "./operations/purge.ts";
export { addJobSource } from "./operations/register.ts";
export { afterFailedHandOver, isFinalRefusal, type ParcelSite, serveParcels } from "./parcels.ts";
export {
  type CommonPolicy,
  checkPolicy,
  checkTimeout,
  DEFAULT_POLICY,
  type JobPolicy,
  policySettings,
} from "./policy.ts";
export { JOB_PRODUCER, type JobProducer, producerOf, publicReceipt } from "./producer.ts";
export { DEATH_HERALD, type Death, type DeathHerald } from "./running/death-herald.ts";
export { type JobEnd, type JobListener, listenToJobs } from "./running/listeners.ts";
export { afterFailure, RELEASED } from "./running/outcomes.ts";
export type { RunSite } from "./running/plan.ts";
export { JobRunner } from "./running/runner.ts";
export { type AttemptTotals, talliesOf } from "./running/tallies.ts";
export {
  asideOf,
  bindingIdOf,
  functionIdOf,
  isAside,
  isEphemeral,
  nameOf,
  originOf,
  subscriptionFor,
} from "./subscription-names.ts";
export { unreadable, valueOrText } from "./unreadable.ts";
export { type JobWait, waitForJob } from "./wait-for-job.ts";
