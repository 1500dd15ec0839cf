import type { Guarantees } from "@iii-ts/core";
import type { Transaction } from "./transaction.ts";

const OLDEST_VERSION = 14;

/** The settings by name, and how many `standbys` follow the server. */
export type Facts = Record<string, string>;

export async function factsOf(transaction: Transaction): Promise<Facts> {
  const rows = await transaction.query<[string, string]>(
    `SELECT name, current_setting(name) FROM unnest('{server_version,server_encoding,transaction_read_only,fsync,
       synchronous_commit,synchronous_standby_names,autovacuum}'::text[]) name
     UNION ALL SELECT 'standbys', count(*)::text FROM pg_stat_replication
       WHERE pid NOT IN (SELECT active_pid FROM pg_replication_slots WHERE slot_type = 'logical' AND active)`,
  );
  return Object.fromEntries(rows);
}

/** Throws if the adapter cannot work on this server. */
export function checkServer({ server_version = "", server_encoding, transaction_read_only }: Facts): void {
  if (Number.parseInt(server_version, 10) < OLDEST_VERSION) {
    throw new Error(`it has version ${server_version}. Upgrade it to ${OLDEST_VERSION} or later`);
  }
  if (server_encoding !== "UTF8" && server_encoding !== "SQL_ASCII") {
    throw new Error(`the encoding ${server_encoding} cannot hold all text. Use a database made with ENCODING 'UTF8'`);
  }
  if (transaction_read_only === "on") throw Object.assign(new Error("read-only"), { code: "25006" });
}

type Risk = [survives: Guarantees["survives"], note: string];

/** The worst comes first. */
export function risksOf({ fsync, synchronous_commit, synchronous_standby_names, standbys, autovacuum }: Facts): Risk[] {
  const risks: Risk[] = [];
  if (synchronous_commit === "off") {
    risks.push(["nothing", "With synchronous_commit off, a crash of PostgreSQL loses the last writes. Set it to on."]);
  }
  if (standbys !== "0" && (!synchronous_standby_names || synchronous_commit === "local")) {
    const remedy = synchronous_standby_names ? "Set synchronous_commit to on" : "Set synchronous_standby_names";
    risks.push(["unknown", `Commits wait for no standby, so a failover may lose the last writes. ${remedy}.`]);
  }
  if (fsync === "off") risks.push(["process-kill", "With fsync off, power loss may ruin the database. Set it to on."]);
  if (synchronous_standby_names && standbys === "0" && !["off", "local"].includes(synchronous_commit ?? "")) {
    risks.push(["power-loss", "Commits wait for a standby, and none is connected."]);
  }
  if (autovacuum === "off") risks.push(["power-loss", "With autovacuum off, the tables only grow. Set it to on."]);
  return risks;
}
