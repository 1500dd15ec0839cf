/** In characters. `page` is what a browser lays out without a noticeable pause. */
export const ROOM = { line: 200, details: 10_000, page: 200_000 } as const;
