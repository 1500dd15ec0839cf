import { stringifyJson } from "@iii-ts/protocol";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { pagesOf } from "../client/pages.ts";
import { ifUnsupported } from "../client/unsupported.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { printList } from "../terminal/list.ts";
import { json } from "../terminal/text.ts";

interface StateListOptions extends EngineCommandOptions {
  prefix?: string;
}

interface Entry {
  key: string;
  value: unknown;
}

const READS_AT_ONCE = 20;

/** For an adapter that cannot page: all the keys, then the values a few at a time. */
async function* readByKey(call: Call, scope: string, prefix: string | undefined): AsyncGenerator<Entry[]> {
  const { keys } = await call<{ keys: string[] }>("state::list_keys", { scope, prefix });
  for (let start = 0; start < keys.length; start += READS_AT_ONCE) {
    const reads = keys
      .slice(start, start + READS_AT_ONCE)
      .map(async (key) => ({ key, value: await call("state::get", { scope, key }) }));
    yield (await Promise.all(reads)).filter(({ value }) => value !== undefined);
  }
}

async function* entriesOf(call: Call, scope: string, options: StateListOptions): AsyncGenerator<Entry[]> {
  const { prefix } = options;
  try {
    for await (const page of pagesOf<{ entries: Entry[] }>(call, "state::scan", { scope, prefix }, options)) {
      yield page.entries;
    }
  } catch (error) {
    ifUnsupported(error);
    yield* readByKey(call, scope, prefix);
  }
}

export function list(scope: string | undefined, options: StateListOptions): Promise<void> {
  const { prefix = "" } = options;
  const matching = prefix && ` that starts with ${json(prefix)}`;
  return withEngine(options, async (call) => {
    if (scope !== undefined) {
      return printList(options, {
        columns: [
          { title: "KEY", cell: ({ key }) => key },
          { title: "VALUE", cell: ({ value }) => stringifyJson(value), shrinks: true },
        ],
        empty: `The scope ${json(scope)} has no key${matching}.`,
        pages: entriesOf(call, scope, options),
      });
    }
    const { groups } = await call<{ groups: string[] }>("state::list_groups", {});
    return printList(options, {
      columns: [{ title: "SCOPE", cell: (row) => row.scope }],
      empty: `There is no scope${matching}. One exists while it holds a key.`,
      pages: [groups.filter((name) => name.startsWith(prefix)).map((name) => ({ scope: name }))],
    });
  });
}
