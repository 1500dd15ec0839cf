import { describeUnknown, EXPECTED_DURATION, isJsonObject, LIMITS, MIB, toMilliseconds } from "@iii-ts/protocol";
import { z } from "zod";
import { ConfigError } from "./config-error.ts";
import { sayWhatIsAllowed } from "./expected.ts";

/** YAML reads a key with nothing after it as null. An unknown one stays, to be refused: `{ token:abc }` is such a key. */
function withoutNulls(input: unknown, shape: z.ZodRawShape): unknown {
  if (!isJsonObject(input)) return input ?? {};
  return Object.fromEntries(
    Object.entries(input).filter(([key, value]) => value !== null || !Object.hasOwn(shape, key)),
  );
}

/** A block of settings. An empty block or key counts as absent, and an unknown key is an error that lists the known. */
export function settings<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape);
  const block = z.strictObject(shape, {
    error: (issue) => {
      if (known.length === 0) return "No settings are allowed here.";
      if (issue.code === "unrecognized_keys") return describeUnknown("key", issue.keys[0] ?? "", known);
      return `Expected a block of settings. Allowed keys: ${known.join(", ")}.`;
    },
  });
  return z.preprocess((input) => withoutNulls(input, shape), block).prefault({}) as z.ZodType<
    z.output<z.ZodObject<Shape>>
  >;
}

/** A whole number, which may be quoted, as one from an environment variable often is. */
export function integer(min: number, max: number = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const error = `Expected a whole number ${max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`}.`;
  return z.preprocess(
    (input) => (typeof input === "string" && /^\d+$/.test(input) ? Number(input) : input),
    z.int({ error }).min(min, { error }).max(max, { error }),
  );
}

/** `true` or `false`, which may be quoted. */
export function flag(): z.ZodType<boolean> {
  return z.union([z.boolean(), z.stringbool()], { error: "Expected true or false." });
}

/** Milliseconds, or a text such as `90s`, `12h` or `7d`. Gives whole milliseconds. */
export function duration(minMs = 1, maxMs: number = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const least = `${EXPECTED_DURATION} It must be ${minMs === 1 ? "above 0" : `at least ${minMs} ms`}.`;
  const most = `${EXPECTED_DURATION} It must be at most ${maxMs} ms.`;
  const inRange = z
    .number(least)
    .gt(minMs - 1, least)
    .max(maxMs, most);
  return z.union([inRange, z.string()], EXPECTED_DURATION).transform(toMilliseconds).pipe(inRange);
}

/** Throws a `ConfigError` for the first fault. A missing or null config is an empty one. */
export function parseConfig<Config>(schema: z.ZodType<Config>, input: unknown): Config {
  const parsed = schema.safeParse(input ?? {}, { error: sayWhatIsAllowed });
  if (parsed.success) return parsed.data;
  // A misspelt key also makes the right one look missing, so it explains more.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  const path = issue.path.filter((step) => typeof step !== "symbol");
  throw new ConfigError(
    issue.code === "unrecognized_keys" ? [...path, ...issue.keys.slice(0, 1)] : path,
    issue.message,
  );
}

/** The `max_value_bytes` setting. Two values of the largest size still fit in one trigger event. */
export const maxValueBytes: z.ZodType<number> = integer(1, LIMITS.messageBytes / 2 - MIB)
  .default(LIMITS.valueBytes)
  .describe("The largest stored value or payload.");
