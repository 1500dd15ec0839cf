import type { Base } from "./base.ts";
import type { Entry } from "./scope-types.ts";

const PAGE_SIZE = 500;

export async function* scanEntries(
  { call }: Base,
  scope: string,
  prefix: string | undefined,
): AsyncGenerator<Entry<unknown>> {
  let cursor: string | undefined;
  do {
    const page: { entries: Entry<unknown>[]; cursor?: string } = await call("state::scan", {
      scope,
      prefix,
      cursor,
      limit: PAGE_SIZE,
    });
    yield* page.entries;
    cursor = page.cursor;
  } while (cursor !== undefined);
}
