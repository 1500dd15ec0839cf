import { parseJson } from "@iii-ts/protocol";
import { expect, test } from "vitest";
import { alterationOf } from "./alterations.ts";

const alteration = (text) => alterationOf(text, parseJson(text));

test.each(["0.1", "1.50", "-0.0", "1e21", "2.5E-7", "123456789012345678901234", '{"a:\\"":"0.12345678901234567891"}'])(
  "%s is stored as it is meant",
  (text) => expect(alteration(text)).toBeUndefined(),
);

test.each([
  ["[12345678901234567.89]", "rounded to 12345678901234568."],
  ["9007199254740993.0", "rounded to 9007199254740992."],
  ["0.12345678901234567891", "rounded to 0.12345678901234568."],
  ["1e-999", "rounded to 0."],
  ['{"a":{"b":1,"b":2}}', "two fields of the same name"],
])("%s is not", (text, loss) => expect(alteration(text)).toContain(loss));
