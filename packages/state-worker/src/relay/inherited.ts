import type { JobControl } from "@iii-ts/core";
import { ignore, MIB } from "@iii-ts/core/protocol";
import { repeat } from "@iii-ts/core/worker";
import { RELAY_INBOX } from "./parcel.ts";

const REVIEW_MS = 1000;
const PAGE = { limit: 1000, maxBytes: 4 * MIB };

/**
 * The parcels that wait in a store's first shard when the engine starts. A parcel names no scope, so a migration puts
 * all of them there, and the later parcels of the same groups in other shards must not overtake them.
 */
export class InheritedParcels {
  readonly #control: JobControl;
  readonly #idsByGroup = new Map<string | undefined, Set<string>>();

  private constructor(control: JobControl) {
    this.#control = control;
  }

  static async in(control: JobControl): Promise<InheritedParcels> {
    const inherited = new InheritedParcels(control);
    for (const status of ["waiting", "running", "delayed"] as const) {
      let cursor: string | undefined;
      do {
        const page = await control.list(RELAY_INBOX, status, { ...PAGE, cursor });
        for (const { id, group } of page.items)
          inherited.#idsByGroup.set(group, (inherited.#idsByGroup.get(group) ?? new Set<string>()).add(id));
        cursor = page.cursor;
      } while (cursor !== undefined);
    }
    return inherited;
  }

  /** Whether one of this group has yet to be handed over. */
  async holdUp(group: string | undefined): Promise<boolean> {
    const ids = this.#idsByGroup.get(group);
    for (const id of ids ?? []) {
      const parcel = await this.#control.get(RELAY_INBOX, id);
      if (parcel && parcel.status !== "done" && parcel.status !== "dead") return true;
      ids?.delete(id);
    }
    this.#idsByGroup.delete(group);
    return false;
  }

  /** Forgets the parcels as they go, so that a later loss of the first shard holds up no other. The result stops this. */
  follow(): () => void {
    const review = async (): Promise<void> => {
      for (const group of this.#idsByGroup.keys()) await this.holdUp(group);
    };
    return repeat(REVIEW_MS, review, ignore);
  }
}
