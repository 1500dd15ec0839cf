import { type Engine, EngineError, type JobControl } from "@iii-ts/core";
import { requirePart } from "@iii-ts/core/worker";
import { jobsOf, type Located } from "../directory.ts";
import { isAside, isSubscriptionJobId, storedJobId } from "../subscription-names.ts";
import { type Identified, messageIdIn, nameIn } from "./operation.ts";

interface JobAddress extends Located {
  control: JobControl;
  id: string;
}

export function controlOf({ source }: Located): JobControl {
  return requirePart(source.backend, "control");
}

export function checkRemovable({ source, inbox }: Located): void {
  const reason = "topic" in inbox && source.whyKept?.(inbox);
  if (reason) throw new EngineError("UNSUPPORTED", reason);
}

/** Where the job that a request names would be. */
export async function addressIn(engine: Engine, request: Identified): Promise<JobAddress | undefined> {
  const [name, publicId] = [nameIn(request), messageIdIn(request)];
  const subscriptions = isSubscriptionJobId(publicId) ? await jobsOf(engine).named(name) : [];
  // A job keeps its id when it is set aside, so its id does not tell whether it is there.
  const asides = subscriptions.filter(({ inbox }) => "topic" in inbox && isAside(inbox));
  const others = subscriptions.filter(({ inbox }) => "topic" in inbox && !isAside(inbox));
  for (const located of [...asides, ...others, jobsOf(engine).queue(name)]) {
    const id = located && storedJobId(located.inbox, publicId);
    if (!located || !id) continue;
    const { inbox } = located;
    const control = controlOf(located);
    if (!("topic" in inbox && isAside(inbox)) || (await control.get(inbox, id))) return { ...located, control, id };
  }
  return undefined;
}
