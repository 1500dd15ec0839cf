import type { VNode } from "preact";
import type { PageProps } from "../shell/page.ts";

export function FirstWorker({ status }: Pick<PageProps, "status">): VNode {
  const reachable = status.data?.listener?.replace(/\/\/(0\.0\.0\.0|\[::\])/, `//${location.hostname}`);
  return (
    <>
      <p>Run this, and its worker, queue and job appear here.</p>
      <pre>{`import { registerWorker, TriggerAction } from "@iii-ts/sdk";

const iii = registerWorker(${reachable ? JSON.stringify(reachable) : ""});
iii.registerFunction("greet", async ({ name }) => console.log("Hello", name));

await iii.trigger({
  function_id: "greet",
  payload: { name: "Ada" },
  action: TriggerAction.Enqueue({ queue: "default" }),
});`}</pre>
    </>
  );
}
