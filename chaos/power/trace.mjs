import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

const CALLS =
  "write,writev,pwrite64,pwritev,ftruncate,fallocate,fsync,fdatasync,/^(open|mkdir|link|unlink|rename)(at2?)?$";

/** Records every thread's calls in `file`, with each path and buffer in full. Kills the process as it enters a sync. */
export function straceArguments(file, killAtSync) {
  const kill = killAtSync ? ["-e", `inject=fsync,fdatasync:signal=KILL:when=${killAtSync}`] : [];
  return ["-f", "-qq", "-y", "-xx", "-s", "100000000", "-e", `trace=${CALLS}`, ...kill, "-o", file];
}

const bytesOf = (escaped) => Buffer.from(escaped.replaceAll("\\x", ""), "hex");

/** The calls in order. A sync gives `sync-start` when it is entered, and every call gives its own name once it has succeeded. */
export async function* readTrace(file) {
  const unfinished = new Map();
  for await (const line of createInterface({ input: createReadStream(file) })) {
    const [, thread, isResumed, rest] = /^(\d+) +(<\.\.\. \w+ resumed>)?(.*)/.exec(line);
    const text = isResumed ? unfinished.get(thread) + rest : rest;
    const [, name, descriptor, target] = /^(\w+)\((?:(\d+)<([^>]*)>)?/.exec(text) ?? [];
    const call = { name: name?.replace(/at2?$/, ""), thread, descriptor, path: target && String(bytesOf(target)) };
    if (!isResumed && name?.endsWith("sync")) yield { ...call, name: "sync-start" };
    if (text.endsWith(" <unfinished ...>")) unfinished.set(thread, text.slice(0, -" <unfinished ...>".length));
    const [, lastNumber, result] =
      /(?:, (\d+))?\) += (\d+)(?:<[^>]*>)?(?: \(DELAYED\))?$/.exec(text.slice(-2000)) ?? [];
    if (result === undefined) continue;
    const strings = text.split('"').flatMap((part, index) => (index % 2 ? [bytesOf(part)] : []));
    const flags = call.name === "open" ? text.match(/O_[A-Z]+/g) : undefined;
    yield { ...call, strings, flags, lastNumber: Number(lastNumber), result: Number(result) };
  }
}
