import { type Command, Option } from "commander";
import { engineCommand } from "./engine-command.ts";
import { limitOption, yesOption } from "./options.ts";

const ifVersion = (): Option => new Option("--if-version <version>", "only if the key still has this version");

export function addStateCommands(program: Command): void {
  const state = program.command("state").description("read, write and watch state");

  engineCommand(state, "get <scope> <key>", "print a value; with --json, also its version and expiry")
    .addOption(new Option("--text", "print a string without quotes").conflicts("json"))
    .action(async (scope, key, options) => (await import("../state/keys.ts")).get({ scope, key }, options));

  engineCommand(state, "set <scope> <key> <value>", "store a JSON value; - reads it from standard input")
    .option("--text", "store the value as a string, whatever it looks like")
    .option("--ttl <time>", "delete the key after this long, such as 90s, 12h or 7d")
    .addOption(ifVersion())
    .addOption(new Option("--if-absent", "only if the key does not exist").conflicts("ifVersion"))
    .option("--idempotency-key <key>", "store nothing if a write with this key was stored before")
    .action(async (scope, key, value, options) =>
      (await import("../state/keys.ts")).set({ scope, key }, value, options),
    );

  engineCommand(state, "delete <scope> <key>", "delete a key")
    .addOption(ifVersion())
    .addOption(yesOption())
    .action(async (scope, key, options) => (await import("../state/keys.ts")).remove({ scope, key }, options));

  engineCommand(state, "list [scope]", "list a scope's keys and values, or the scopes")
    .option("--prefix <text>", "only names that start with this")
    .addOption(limitOption())
    .action(async (scope, options) => (await import("../state/list.ts")).list(scope, options));

  engineCommand(state, "watch <scope> [key]", "print each change until interrupted")
    .option("--prefix <text>", "only keys that start with this")
    .addOption(limitOption("end after this many changes"))
    .action(async (scope, key, options) => (await import("../state/watch.ts")).watch(scope, key, options));
}
