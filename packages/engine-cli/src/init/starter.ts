export interface Starter {
  name: string;
  /** The package that the worker imports. */
  sdk: string;
  /** From the project's folder. */
  schemaPath: string;
  dependencies: Record<string, string>;
}

export const FIRST_WRITE = `state set users ada '{"email":"ada@example.com"}'`;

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
  # Runs cron triggers.
  - name: iii-cron
  # A web page of all this. The engine prints its address.
  - name: iii-console
`;
}

function worker({ sdk }: Starter): string {
  return `import { registerWorker } from "${sdk}";

const iii = registerWorker(); // III_URL, else ws://127.0.0.1:49134

// A job is retried while its handler throws, and then kept: see \`iii dlq list\`.
iii.registerFunction("mail::welcome", async ({ email }) => {
  console.log("Welcome mail sent to", JSON.stringify(email));
});

// From its first start on, this hears of every new user, also of those added while it was away.
iii.registerFunction("users::created", async ({ new_value: user }) => {
  await iii.trigger({
    function_id: "mail::welcome",
    payload: { email: user.email },
    action: { type: "enqueue", queue: "default" },
  });
});
iii.registerTrigger({
  type: "state",
  function_id: "users::created",
  config: { scope: "users", event_types: ["state:created"] },
});

// Lets running handlers finish.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => iii.shutdown());

iii.on("connected", () => console.log("Waiting for new users"));
`;
}

function manifest({ name, dependencies }: Starter): string {
  const scripts = { engine: "iii", worker: "node worker.mjs" };
  return `${JSON.stringify({ name, private: true, type: "module", scripts, dependencies }, null, 2)}\n`;
}

export function starterFiles(starter: Starter): Record<string, string> {
  return {
    "config.yaml": config(starter),
    "worker.mjs": worker(starter),
    "package.json": manifest(starter),
    ".gitignore": "node_modules/\ndata/\n",
  };
}
