import { expect, test } from "vitest";
import { newJobId } from "./ids.ts";

test("job ids are distinct version 7 UUIDs that sort in the order they were made", () => {
  const ids = Array.from({ length: 4000 }, newJobId);
  expect([...new Set(ids)].sort()).toEqual(ids);
  expect(ids.filter((id) => !/^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id))).toEqual([]);
});
