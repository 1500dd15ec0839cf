export interface Starter {
  name: string;
  /** What the code imports. */
  sdk: string;
  testing: string;
  /** `mts` where the project's other files are CommonJS. */
  extension: "ts" | "mts";
  /** From the project's folder. */
  schemaPath: string;
  dependencies: Record<string, string>;
  devDependencies: Record<string, string>;
}

/** Node 20 does not run TypeScript by itself. */
export const TOOLS = { "@types/node": "^20.19.0", tsx: "^4.20.0", typescript: "^5.9.0" };

export const FIRST_RUN = [
  `workflow start orders::fulfil '{"item":"piano"}' --id 1`,
  `workflow signal 1 approval '{"granted":true}'`,
  "workflow show 1",
];

export function scriptsOf({ extension }: Pick<Starter, "extension">): Record<"engine" | "worker" | "test", string> {
  return { engine: "iii", worker: `tsx worker.${extension}`, test: `tsx --test workflow.test.${extension}` };
}

function workflowModule({ extension }: Starter): string {
  return `./workflow.${extension.replace("ts", "js")}`;
}

function config({ schemaPath }: Starter): string {
  return `# yaml-language-server: $schema=${schemaPath}
workers:
  # State and jobs are kept in ./data, and survive a crash.
  - name: iii-state
  - name: iii-queue
    config:
      queue_configs:
        default:
          concurrency: 5
          max_retries: 5
  # Keeps the runs of workflows, with the state.
  - name: iii-workflow
  # Runs cron triggers.
  - name: iii-cron
  # A web page of all this. The engine prints its address.
  - name: iii-console
`;
}

function workflow({ sdk }: Starter): string {
  return `import { type Client, defineWorkflow, NoRetryError } from "${sdk}";

interface Order {
  item: string;
}

interface Signals {
  approval: { granted: boolean };
}

export const fulfil = defineWorkflow<Order, string, Signals>("orders::fulfil");

export function handleOrders(iii: Client): void {
  const reserved = iii.scope<string>("reserved");

  // After a crash or a long wait, this runs again from the top, and each finished step gives its recorded result.
  // So whatever has an effect belongs in a step.
  iii.handle(fulfil, async (order, run) => {
    // A transaction happens exactly once. Its undo runs if the run fails or is cancelled.
    await run.transaction("reserve", (tx) => tx.set(reserved, run.id, order.item), {
      undo: (tx) => tx.delete(reserved, run.id),
    });

    // You can stop the worker and the engine while it waits.
    const approval = await run.waitFor("approval", { timeout: "3d" });
    if (!approval?.granted) throw new NoRetryError("Not approved");

    // A step is tried again if it throws. Call your carrier's API here.
    return run.step("ship", () => \`\${order.item} shipped\`);
  });
}
`;
}

function worker(starter: Starter): string {
  return `import { registerWorker } from "${starter.sdk}";
import { handleOrders } from "${workflowModule(starter)}";

const iii = registerWorker(); // III_URL, else ws://127.0.0.1:49134
handleOrders(iii);

// Lets running steps finish.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => iii.shutdown());

iii.on("connected", () => console.log("Waiting for orders"));
`;
}

function test(starter: Starter): string {
  return `import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { startTestEngine } from "${starter.testing}";
import { fulfil, handleOrders } from "${workflowModule(starter)}";

/** Starts a run on an engine in this process, whose clock moves only when the test says so. */
async function orderPiano(context: TestContext) {
  const { iii, clock, stop } = await startTestEngine({ replayEveryStep: true });
  context.after(stop);
  handleOrders(iii);
  return { clock, reserved: iii.scope<string>("reserved"), order: await iii.start(fulfil, { item: "piano" }) };
}

test("an order that is approved in time ships", async (context) => {
  const { clock, order } = await orderPiano(context);
  await clock.advance("2d");
  await order.signal("approval", { granted: true });
  assert.equal(await order.result(), "piano shipped");
});

test("an order that nobody approves gives its item back after three days", async (context) => {
  const { clock, reserved, order } = await orderPiano(context);
  await clock.advance("2d");
  assert.equal(await reserved.get(order.id), "piano");
  await clock.advance("1d");
  assert.equal((await order.get())?.status, "failed");
  assert.equal(await reserved.get(order.id), undefined);
});
`;
}

function jsonFile(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function starterFiles(starter: Starter): Record<string, string> {
  const { name, extension, dependencies } = starter;
  const devDependencies = { ...starter.devDependencies, ...TOOLS };
  const scripts = { ...scriptsOf(starter), typecheck: "tsc" };
  const compilerOptions = { target: "es2023", module: "nodenext", strict: true, noEmit: true, skipLibCheck: true };
  return {
    "config.yaml": config(starter),
    [`workflow.${extension}`]: workflow(starter),
    [`workflow.test.${extension}`]: test(starter),
    [`worker.${extension}`]: worker(starter),
    "tsconfig.json": jsonFile({ compilerOptions }),
    "package.json": jsonFile({ name, private: true, type: "module", scripts, dependencies, devDependencies }),
    ".gitignore": "node_modules/\ndata/\n",
  };
}
