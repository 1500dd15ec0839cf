import { type ListOptions, limitOf } from "../terminal/list.ts";
import type { Call } from "./with-engine.ts";

const LARGEST_PAGE = 1000;

/** The replies of a function that takes `cursor` and `limit`. A row beyond the limit shows that there are more. */
export async function* pagesOf<Page>(
  call: Call,
  functionId: string,
  request: object,
  options: ListOptions,
): AsyncGenerator<Page & { cursor?: string }> {
  const limit = Math.min(limitOf(options) + 1, LARGEST_PAGE);
  let cursor: string | undefined;
  do {
    const page: Page & { cursor?: string } = await call(functionId, { ...request, limit, cursor });
    yield page;
    cursor = page.cursor;
  } while (cursor !== undefined);
}
