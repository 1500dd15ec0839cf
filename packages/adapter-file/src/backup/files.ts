import type { AdapterKind } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import Sqlite from "better-sqlite3";
import { FIRST_FORMAT, type Format, NEWEST_FORMAT } from "../database/open.ts";
import { QUEUE_FORMAT } from "../jobs/adapter.ts";
import { STATE_FORMAT } from "../state/adapter.ts";

const FORMATS: Record<AdapterKind, Format> = { state: STATE_FORMAT, queue: QUEUE_FORMAT };

/** Why an engine could not run on this copy, if it could not. Reads every page, and changes none. */
export function faultOfCopy(kind: AdapterKind, path: string): string | undefined {
  const sqlite = new Sqlite(path, { fileMustExist: true });
  const ask = (pragma: string): unknown => sqlite.pragma(pragma, { simple: true });
  try {
    ask("locking_mode = EXCLUSIVE");
    if (ask("application_id") !== FORMATS[kind].applicationId) return `it is not an iii-ts ${kind} file`;
    const version = ask("user_version") as number;
    if (version < FIRST_FORMAT || version > NEWEST_FORMAT) {
      return `it has format ${version}, and this version of @iii-ts/adapter-file reads up to ${NEWEST_FORMAT}`;
    }
    const verdict = ask("quick_check(1)") as string;
    return verdict === "ok" ? undefined : verdict.replaceAll("\n", " ");
  } catch (error) {
    return messageOf(error);
  } finally {
    sqlite.close();
  }
}
