import { z } from "@iii-ts/core";
import { parseRequest } from "@iii-ts/core/worker";
import type { Homes } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import { workflowId } from "../requests.ts";
import { resumeRun } from "./control.ts";

const request = z.object({ workflow: workflowId });
const AT_ONCE = 200;

/** Goes through the ids once, so a run that pauses again at once is not resumed twice. */
export async function resumeAll(homes: Homes, payload: unknown): Promise<{ resumed: number }> {
  const { workflow } = parseRequest(request, payload);
  const home = await homes.find(workflow);
  if (!home) return { resumed: 0 };
  const prefix = keys.status("paused", { workflow, id: "" });
  let resumed = 0;
  for await (const page of home.store.pages(prefix, AT_ONCE)) {
    const changes = page.map(({ key }) => home.changeIfKept({ workflow, id: key.slice(prefix.length) }, [], resumeRun));
    resumed += (await Promise.all(changes)).filter((change) => change?.value).length;
  }
  return { resumed };
}
