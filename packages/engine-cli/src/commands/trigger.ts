import type { InvocationError } from "@iii-ts/sdk";
import { type Command, Option } from "commander";
import { bareMessage } from "../client/call-failure.ts";
import { addConnectionOptions, type ConnectionOptions } from "../client/connection-options.ts";
import { buildPayload } from "../client/payload.ts";
import { Failure } from "../failure.ts";
import { write } from "../terminal/output.ts";
import { json } from "../terminal/text.ts";

interface TriggerOptions extends ConnectionOptions {
  json?: string;
  functionId?: string;
  payload?: string;
}

/** The format and the exit code are iii's, with `reason` and `name` added. */
function failAsJson(error: InvocationError): never {
  const { code, reason, stacktrace, cause } = error;
  const name = (cause as Error | undefined)?.name;
  throw new Failure(json({ code, message: bareMessage(error), reason, name, stacktrace }, 2));
}

async function trigger(words: string[], options: TriggerOptions): Promise<void> {
  const [functionId, ...pairs] = options.functionId === undefined ? words : [options.functionId, ...words];
  if (!functionId) throw new Failure("Name the function to call, as in: iii trigger state::list scope=users", "usage");
  const payload = buildPayload(options.json ?? options.payload, pairs);
  const { withEngine } = await import("../client/with-engine.ts");
  const result = await withEngine(options, (_, client) =>
    client.trigger({ function_id: functionId, payload }).catch(failAsJson),
  );
  if (result !== null && result !== undefined) await write(`${json(result, 2)}\n`);
}

export function addTriggerCommand(program: Command): void {
  const command = program
    .command("trigger")
    .alias("t")
    .description("call a function on a running engine and print its result")
    .usage("[options] <function> [key=value...]")
    .argument("[words...]")
    .option("--json <json>", "the payload; key=value pairs override its keys")
    .option("--function-id <id>", "another way to name the function")
    .addOption(new Option("--payload <json>", "the same as --json").conflicts("json"))
    .action(trigger);
  addConnectionOptions(command);
}
