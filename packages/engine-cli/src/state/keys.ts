import { codeOf, stringifyJson } from "@iii-ts/protocol";
import { commandLine } from "../client/command-line.ts";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { ifUnsupported } from "../client/unsupported.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { confirm } from "../terminal/confirm.ts";
import { note, report, write } from "../terminal/output.ts";
import { counted, json, printableLines } from "../terminal/text.ts";
import { span } from "../terminal/time.ts";
import { parseTtl, readValue } from "./value.ts";

interface Key {
  scope: string;
  key: string;
}

interface Entry {
  value?: unknown;
  version?: string | null;
  expires_at?: number;
}

interface KeyOptions extends EngineCommandOptions {
  text?: boolean;
  ttl?: string;
  ifVersion?: string;
  ifAbsent?: boolean;
  idempotencyKey?: string;
}

function describe({ scope, key }: Key): string {
  return `${json(key)} in ${json(scope)}`;
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (typeof value === "object") return Array.isArray(value) ? "an array" : "an object";
  return typeof value === "bigint" ? "a number" : `a ${typeof value}`;
}

function missing(key: Key, options: KeyOptions): Failure {
  const list = commandLine(options, "state list", [key.scope]);
  return new Failure(`There is no key ${describe(key)}. To see the keys: ${list}`, "notFound");
}

/** A rejection handler. The engine's own remedy is a function, and ours a command. */
function explainConflict(key: Key, options: KeyOptions): (error: unknown) => never {
  return (error) => {
    if (codeOf(error) !== "VERSION_CONFLICT") throw error;
    const fault = options.ifAbsent ? "already exists" : "does not have that version";
    const read = commandLine(options, "state get", [key.scope, key.key], ["--json"]);
    throw new Failure(`The key ${describe(key)} ${fault}, so nothing changed. To read it: ${read}`, "refused");
  };
}

/** An adapter without versions gives the value alone. */
async function readEntry(call: Call, key: Key, options: KeyOptions): Promise<Entry> {
  const entry = (await call<Entry>("state::get_entry", key).catch(ifUnsupported)) ?? {
    value: await call("state::get", key),
  };
  if (entry.value === undefined) throw missing(key, options);
  return entry;
}

export async function get(key: Key, options: KeyOptions): Promise<void> {
  const entry = await withEngine(options, (call) => readEntry(call, key, options));
  const { value, version, expires_at } = entry;
  if (options.json) return report(options, { ...key, ...entry });
  const { isTTY } = process.stdout;
  if (!options.text) await write(`${json(value, 2)}\n`);
  else if (typeof value === "string") await write(isTTY ? `${printableLines(value)}\n` : value);
  else throw new Failure(`The value is ${typeOf(value)}, not a string. Leave --text out.`, "refused");
  if (isTTY && version) note(`Version ${version}${expires_at ? `, expires in ${span(expires_at - Date.now())}` : ""}`);
}

async function setOnce(call: Call, write: object, idempotency_key: string): Promise<{ replayed: boolean }> {
  const request = { idempotency_key, writes: [{ type: "set", ...write }] };
  const { writes, replayed } = await call<{ writes: object[]; replayed: boolean }>("state::transaction", request);
  return { ...writes[0], replayed };
}

export async function set(key: Key, argument: string, options: KeyOptions): Promise<void> {
  const ttl_ms = options.ttl === undefined ? undefined : parseTtl(options.ttl);
  const value = await readValue(argument, options.text);
  const request = { ...key, value, ttl_ms, if_version: options.ifAbsent ? null : options.ifVersion };
  const { idempotencyKey } = options;
  const store = (call: Call): Promise<{ replayed?: boolean }> =>
    idempotencyKey === undefined ? call("state::set", request) : setOnce(call, request, idempotencyKey);
  const change = await withEngine(options, (call) => store(call).catch(explainConflict(key, options)));
  const lifetime = ttl_ms ? `, for ${options.ttl}` : "";
  const outcome = change.replayed
    ? "A write with that idempotency key was stored before, so nothing changed."
    : `Stored ${typeOf(value)} as ${describe(key)}${lifetime}.`;
  await report(options, { ...key, ...change }, outcome);
}

export async function remove(key: Key, options: KeyOptions): Promise<void> {
  const old_value = await withEngine(options, async (call) => {
    const { value } = await readEntry(call, key, options);
    const size = counted(Buffer.byteLength(stringifyJson(value)), "byte");
    await confirm(options, `This deletes the key ${describe(key)}, which holds ${typeOf(value)} (${size}).`);
    return call("state::delete", { ...key, if_version: options.ifVersion }).catch(explainConflict(key, options));
  });
  if (old_value === undefined) throw missing(key, options);
  await report(options, { ...key, old_value }, `Deleted ${describe(key)}.`);
}
