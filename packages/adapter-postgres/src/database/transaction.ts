import type { Socket } from "node:net";
import { ignore, MIB } from "@iii-ts/core/protocol";
import type pg from "pg";
import { columnsOf, encodeArray } from "./arrays.ts";

/** A transfer gets more time, as if the link were this slow. */
const SLOWEST_BYTES_PER_MS = 128;
/** A shorter one fits in the usual time. */
const LONG_TRANSFER_BYTES = MIB / 8;
/** What the network may hold at once. Progress beyond that shows on the socket. */
const BUFFERED_BYTES = 4 * MIB;

const statementNames = new Map<string, string>();

function nameOf(sql: string): string {
  if (!statementNames.has(sql)) statementNames.set(sql, `iii${statementNames.size}`);
  return statementNames.get(sql) as string;
}

export class Silence extends Error {}

/** The statements of one transaction. Those that are given without a wait in between share a round trip. */
export class Transaction {
  /** Whether the server may have committed it. */
  mayHaveCommitted = false;
  /** The first failure. Those after it say only that the transaction is aborted. */
  failure: unknown;
  readonly #client: pg.Client;
  readonly #socket: Socket;
  readonly #timeoutMs: number;
  readonly #prepares: boolean;
  readonly #committed: (() => void)[] = [];
  #assumed: Promise<unknown> | undefined;
  #hasWrites = false;
  #bytes = 0;

  /** `prepares` keeps plans on the server, which a pooler would hand to other clients. */
  constructor(client: pg.Client, timeoutMs: number, prepares: boolean) {
    this.#client = client;
    this.#socket = client.connection.stream as Socket;
    this.#timeoutMs = timeoutMs;
    this.#prepares = prepares;
    this.#socket.setTimeout(timeoutMs).on("timeout", this.#onSilence);
  }

  /** Without `values`, `sql` may be several statements. Each row is an array. */
  query<Row extends unknown[]>(sql: string, given?: unknown[]): Promise<Row[]> {
    const values = given?.map((value) => (Array.isArray(value) ? encodeArray(value) : value));
    this.allowFor(values?.reduce((sum: number, value) => sum + ((value as string | null)?.length ?? 0), 0) ?? 0);
    if (!this.#socket.writableCorked) {
      this.#socket.cork();
      process.nextTick(() => this.#socket.uncork());
    }
    const name = values && this.#prepares ? nameOf(sql) : undefined;
    return new Promise((resolve, reject) => {
      this.#client.query<Row>({ text: sql, values, name, rowMode: "array" }, (error, result) => {
        if (!error) return resolve(result.rows);
        this.failure ??= error;
        reject(this.failure);
      });
    });
  }

  /** As `query`, for a write. Nobody has to wait for the answer: if it fails, so does the commit. */
  send<Row extends unknown[]>(sql: string, values?: unknown[]): Promise<Row[]> {
    this.#hasWrites = true;
    const rows = this.query<Row>(sql, values);
    rows.catch(ignore);
    return rows;
  }

  /** As `query`, for a check that the work does not wait for. If it fails, so does the transaction. */
  assume<Row extends unknown[]>(sql: string, values: unknown[]): Promise<Row[]> {
    const rows = this.query<Row>(sql, values);
    this.#assumed = rows.catch(ignore);
    return rows;
  }

  /** As `send`, with the columns of `rows` as the first values. With no rows, it does nothing. */
  sendRows(sql: string, rows: readonly (readonly unknown[])[], ...more: unknown[]): void {
    if (rows.length > 0) this.send(sql, [...columnsOf(rows), ...more]);
  }

  /** Gives both ends more patience, before this much goes over the link. */
  allowFor(bytes: number): void {
    if (bytes < LONG_TRANSFER_BYTES) return;
    this.#bytes += bytes;
    const patience = (size: number): number => Math.ceil(this.#timeoutMs + size / SLOWEST_BYTES_PER_MS);
    this.#socket.setTimeout(patience(Math.min(this.#bytes, BUFFERED_BYTES)));
    this.query(`SET LOCAL idle_in_transaction_session_timeout = ${patience(this.#bytes)}`).catch(ignore);
  }

  onCommit(listener: () => void): void {
    this.#committed.push(listener);
  }

  /** Commits if anything was sent. If not, it rolls back, which costs no sync and which nobody waits for. */
  async end(release: (isBroken: boolean) => void): Promise<void> {
    if (this.#assumed && !this.#hasWrites) await this.#assumed;
    if (this.failure) throw this.failure;
    const ended = this.query(this.#hasWrites ? "COMMIT" : "ROLLBACK");
    if (this.#hasWrites) {
      this.mayHaveCommitted = true;
      await ended;
      // After a failed statement, COMMIT rolls back without an error.
      this.mayHaveCommitted = !this.failure;
      if (this.failure) throw this.failure;
    }
    const leave = (isBroken: boolean): void => {
      this.#socket.setTimeout(0).off("timeout", this.#onSilence);
      release(isBroken);
    };
    ended.then(
      () => leave(false),
      () => leave(true),
    );
    for (const listener of this.#committed) listener();
  }

  /** The server rolls back when the connection ends. */
  abandon(): void {
    this.#socket.destroy();
  }

  /** If this process was busy, the answer may be waiting to be read. */
  readonly #onSilence = (): void => {
    const { bytesRead } = this.#socket;
    setImmediate(() => {
      if (this.#socket.bytesRead !== bytesRead) return;
      this.failure ??= new Silence(`no answer for ${this.#socket.timeout} ms`);
      this.abandon();
    });
  };
}
