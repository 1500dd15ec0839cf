import type { Allowance, BudgetTerms, Consumer, Demand, Engine, QueueAdapter } from "@iii-ts/core";
import { ignore, MIB } from "@iii-ts/core/protocol";
import { ByteBudget, HEADROOM_BYTES, oncePerEngine, type Share } from "@iii-ts/core/worker";

/** For the payloads of all the jobs in an engine's memory, whatever their inbox or adapter. */
export const JOB_BUDGET_BYTES = 48 * MIB;

const poolOf = oncePerEngine(() => ({ budget: new ByteBudget(JOB_BUDGET_BYTES), steered: new Set<Inflow>() }));

/**
 * One consumer's part in the engine's budget for jobs. An adapter that joins the budget asks before it fetches.
 * For any other, the bytes in its demand are lowered, which cannot stop it from delivering one job.
 */
export class Inflow {
  readonly #pool: ReturnType<typeof poolOf>;
  readonly #share: Share;
  #terms: BudgetTerms | undefined;
  #steer: () => void = ignore;
  #steerAtBytes = Infinity;
  #bytesSinceSteering = 0;
  #pauses = 0;
  #isTurnOwed = false;

  constructor(engine: Engine) {
    this.#pool = poolOf(engine);
    this.#share = this.#pool.budget.join(() => this.#onTurn());
  }

  /** Whether the adapter keeps no payload that it has delivered, and fetches none ahead. */
  get holdsNothing(): boolean {
    return this.#terms?.keepsBodies === false;
  }

  /** Whether some inbox is waiting for room. */
  get isBudgetContended(): boolean {
    return this.#pool.budget.isContended;
  }

  /** `deliver` has to `add` each payload as it arrives, and `remove` it once it is out of memory. */
  async subscribe(adapter: QueueAdapter, ...request: Parameters<QueueAdapter["subscribe"]>): Promise<Consumer> {
    const [inbox, deliver, options] = request;
    const joinBudget = (terms: BudgetTerms): Allowance => {
      // A wrapper may pass the options to several adapters, and each has to hear of its own turns.
      if (this.#terms) return this.#pool.budget.join(terms.onTurn);
      this.#terms = terms;
      return { take: (least, most) => this.#take(least, most), give: this.#share.give, withdraw: this.#share.withdraw };
    };
    const consumer = await adapter.subscribe(inbox, deliver, { ...options, joinBudget });
    return this.#terms ? consumer : this.#steered(consumer);
  }

  add(bytes: number): void {
    this.#share.charge(bytes);
    this.#bytesSinceSteering += bytes;
    if (this.#bytesSinceSteering >= HEADROOM_BYTES || this.#share.held >= this.#steerAtBytes) this.#steer();
  }

  remove(bytes: number): void {
    this.#share.give(bytes);
    if (bytes >= HEADROOM_BYTES) this.#steer();
  }

  /** Takes in no more until `wait` is over. */
  async pauseDuring(wait: Promise<void>): Promise<void> {
    this.#pauses++;
    await wait;
    if (--this.#pauses === 0 && this.#isTurnOwed) setImmediate(() => this.#onTurn());
  }

  #take(least: number, most: number): number {
    this.#isTurnOwed = this.#pauses > 0;
    if (!this.#isTurnOwed) return this.#share.take(least, most);
    this.#share.withdraw();
    return 0;
  }

  #onTurn(): void {
    if (this.#terms) this.#terms.onTurn();
    else this.#steer();
  }

  #steered(consumer: Consumer): Consumer {
    const { budget, steered } = this.#pool;
    let demand: Demand | undefined;
    steered.add(this);
    this.#steer = () => {
      if (!demand) return;
      const room = this.#take(1, Math.max(Math.floor(budget.limit / steered.size), HEADROOM_BYTES));
      this.#share.give(room);
      this.#bytesSinceSteering = 0;
      this.#steerAtBytes = Math.max(this.#share.held + room, 1);
      consumer.want({ ...demand, bytes: Math.min(demand.bytes, this.#steerAtBytes) });
    };
    return {
      resumption: consumer.resumption,
      want: (wanted) => {
        demand = wanted;
        this.#steer();
      },
      close: () => {
        this.#steer = ignore;
        this.#share.withdraw();
        steered.delete(this);
        return consumer.close();
      },
    };
  }
}
