export function sampleOf(sdk: string, url: string): string {
  return `import { registerWorker, TriggerAction } from ${JSON.stringify(sdk)};

const iii = registerWorker(${JSON.stringify(url)});
iii.registerFunction("greet", async ({ name }) => console.log("Hello", name));

await iii.trigger({
  function_id: "greet",
  payload: { name: "Ada" },
  action: TriggerAction.Enqueue({ queue: "default" }),
});`;
}
