import { blankInbox, type Round } from "./round.ts";
import type { InboxRow } from "./rows.ts";
import type { Steps } from "./steps.ts";

/**
 * Forgets the consumers that are gone, and gives the others. This engine knows which of its own are open, even if it
 * failed to store that one closed. Those of other engines last until they expire.
 */
export function liveConsumers({ inbox, client, now }: Round): InboxRow["consumers"] {
  const { consumers } = inbox;
  const live = consumers.filter(({ id, engine, expiresAt }) =>
    engine === client.id ? client.consumers.has(id) : expiresAt > now,
  );
  if (live.length === consumers.length) return consumers;
  inbox.consumers = live;
  if (live.length === 0) {
    inbox.idleSince = Math.max(...consumers.map(({ engine, expiresAt }) => (engine === client.id ? now : expiresAt)));
  }
  return live;
}

function signIn(round: Round, id: string): void {
  const { client, inbox, now } = round;
  const others = liveConsumers(round).filter((consumer) => consumer.id !== id);
  inbox.consumers = [...others, { id, engine: client.id, expiresAt: now + (client.leaseMs ?? 0) }];
}

export function attach(round: Round, id: string): void {
  signIn(round, id);
  round.inbox.collecting = true;
  round.inbox.serial = round.client.consumers.get(id) ?? false;
}

/** Renews a consumer in a shared store, and attaches it again if other engines took it for gone. */
export function keepAlive(round: Round, id: string): void {
  const { client, inbox, now } = round;
  if (client.leaseMs === undefined || !client.consumers.has(id)) return;
  const known = inbox.consumers.find((consumer) => consumer.id === id);
  if (!known) attach(round, id);
  else if (known.expiresAt - now < client.leaseMs * 0.75) signIn(round, id);
}

export function unsubscribe(round: Round): void {
  if (liveConsumers(round).every(({ engine }) => engine === round.client.id)) round.inbox.collecting = false;
}

export function setPaused(round: Round, paused: boolean): void {
  if (round.inbox.paused && !paused) round.signal = "ready";
  round.inbox.paused = paused;
}

/** An inbox that has an open consumer is emptied, and goes on existing. */
export function* remove(round: Round): Steps<void> {
  if (!round.table.inbox) return;
  const consumers = liveConsumers(round);
  const { address, collecting, serial, lastSeq, deaths } = round.inbox;
  const emptied = { ...blankInbox(address), consumers, collecting, serial, lastSeq, deaths };
  yield* round.clear(consumers.length > 0 ? emptied : undefined);
}

export function* removeIfUnused(round: Round): Steps<void> {
  const { waiting, delayed, running, dead, done, paused } = round.inbox;
  if (waiting + delayed + running + dead + done + liveConsumers(round).length === 0 && !paused) yield* remove(round);
}
