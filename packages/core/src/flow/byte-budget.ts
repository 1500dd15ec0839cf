import { MIB } from "@iii-ts/protocol";

/** What each share may hold whatever the others do, so that small work never waits behind large. */
export const HEADROOM_BYTES = 32 * 1024;
/** How long the line may stand still before one of it goes ahead on credit. */
const STALL_MS = 1000;
/** Each such amount of credit doubles that wait. */
const CREDIT_STEP_BYTES = 16 * MIB;
/** After this long in line, a share that holds bytes no longer lets those that hold fewer go first. */
const PATIENCE_MS = 10_000;

/** One party's account with a budget. It holds nothing while it is idle. */
export interface Allowance {
  /**
   * Takes from `least` to `most` bytes, and gives how many. With no room it gives 0 and joins the line.
   * The party is then told when its turn has come, and has to `take` again or `withdraw`.
   */
  take(least: number, most: number): number;
  give(bytes: number): void;
  /** Leaves the line, and passes on a turn that has come. */
  withdraw(): void;
}

export interface Share extends Allowance {
  readonly held: number;
  /** Counts bytes that are in memory already, with or without room. */
  charge(bytes: number): void;
}

interface Account {
  held: number;
  /** Set aside for it when its turn came. */
  turnBytes: number;
  onTurn(): void;
}

/**
 * Bounds the bytes that many parties hold together. Those that hold least go first, and equals take turns.
 * The holders may be waiting for someone in the line, so a line that stands still moves on credit, ever more slowly.
 */
export class ByteBudget {
  readonly limit: number;
  readonly #line = new Map<Account, { bytes: number; since: number }>();
  #used = 0;
  #stall: NodeJS.Timeout | undefined;
  #isServingQueued = false;

  constructor(limit: number) {
    this.limit = limit;
  }

  get isContended(): boolean {
    return this.#line.size > 0;
  }

  join(onTurn: () => void): Share {
    const account: Account = { held: 0, turnBytes: 0, onTurn };
    return {
      get held() {
        return account.held;
      },
      take: (least, most) => this.#take(account, least, most),
      charge: (bytes) => this.#add(account, bytes),
      give: (bytes) => this.#add(account, -bytes),
      withdraw: () => this.#withdraw(account),
    };
  }

  #take(account: Account, least: number, most: number): number {
    const { held, turnBytes } = account;
    const spare = this.isContended ? 0 : this.limit - this.#used + turnBytes;
    // A quarter at most, unless it needs more, so that guesses leave room for others.
    const room = Math.max(turnBytes, HEADROOM_BYTES - held, spare >= least ? Math.max(spare >> 2, least) : 0);
    if (room < least) {
      const since = this.#line.get(account)?.since ?? performance.now();
      this.#withdrawTurn(account);
      this.#line.set(account, { bytes: least, since });
      this.#serveSoon();
      return 0;
    }
    this.#withdraw(account);
    const bytes = Math.min(room, most);
    this.#add(account, bytes);
    return bytes;
  }

  #add(account: Account, bytes: number): void {
    account.held += bytes;
    this.#used += bytes;
    if (bytes < 0) this.#serveSoon();
  }

  #withdraw(account: Account): void {
    this.#line.delete(account);
    this.#withdrawTurn(account);
  }

  #withdrawTurn(account: Account): void {
    this.#used -= account.turnBytes;
    account.turnBytes = 0;
    this.#serveSoon();
  }

  #serveSoon(): void {
    if (this.#isServingQueued || !this.isContended) return;
    this.#isServingQueued = true;
    queueMicrotask(() => {
      this.#isServingQueued = false;
      this.#serve(false);
    });
  }

  #serve(isStalled: boolean): void {
    for (let onCredit = isStalled; this.isContended; onCredit = false) {
      // Credit goes to whoever holds least, since that is whom the holders are likely to be waiting for.
      const [account, bytes] = this.#next(onCredit ? Infinity : PATIENCE_MS);
      if (!onCredit && this.#used > 0 && this.#used + bytes > this.limit) break;
      clearTimeout(this.#stall);
      this.#stall = undefined;
      this.#line.delete(account);
      this.#used += bytes;
      account.turnBytes = bytes;
      account.onTurn();
    }
    if (this.isContended) this.#stall ??= this.#watchForStall();
  }

  /** Looks again each second, because the wait shortens as credit is paid back. */
  #watchForStall(stalledMs = STALL_MS): NodeJS.Timeout {
    return setTimeout(() => {
      const credit = Math.max(this.#used - this.limit, 0);
      const isDue = stalledMs >= STALL_MS * 2 ** Math.floor(credit / CREDIT_STEP_BYTES);
      this.#stall = isDue || !this.isContended ? undefined : this.#watchForStall(stalledMs + STALL_MS);
      if (isDue) this.#serve(true);
    }, STALL_MS).unref();
  }

  #next(patienceMs: number): [Account, bytes: number] {
    const overdueBefore = performance.now() - patienceMs;
    let best: [Account, number] | undefined;
    for (const [account, { bytes, since }] of this.#line) {
      if (since < overdueBefore || account.held === 0) return [account, bytes];
      if (!best || account.held < best[0].held) best = [account, bytes];
    }
    return best as [Account, number];
  }
}
