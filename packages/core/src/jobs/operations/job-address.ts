import type { Engine } from "../../engine/engine.ts";
import type { Inbox, JobControl } from "../../queue/adapter.ts";
import { requirePart } from "../backend.ts";
import type { Located } from "../directory.ts";
import { isSubscriptionJobId, storedJobId } from "../subscription-names.ts";
import { type Identified, messageIdIn, nameIn } from "./operation.ts";

interface JobAddress {
  control: JobControl;
  inbox: Inbox;
  id: string;
}

export function controlOf({ source }: Located): JobControl {
  return requirePart(source.backend, "control");
}

/** Where the job that a request names would be. */
export async function addressIn(engine: Engine, request: Identified): Promise<JobAddress | undefined> {
  const [name, publicId] = [nameIn(request), messageIdIn(request)];
  const subscriptions = isSubscriptionJobId(publicId) ? await engine.jobs.named(name) : [];
  for (const located of [...subscriptions.filter(({ inbox }) => "topic" in inbox), engine.jobs.queue(name)]) {
    const id = located && storedJobId(located.inbox, publicId);
    if (located && id) return { control: controlOf(located), inbox: located.inbox, id };
  }
  return undefined;
}
