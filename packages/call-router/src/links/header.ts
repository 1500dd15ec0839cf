/** Engines ignore each other's messages unless they agree on this. It covers the records too. */
const FORMAT = "1";

/** Starts every message. Positions count the characters of one direction's stream, within one epoch. */
export interface Header {
  from: string;
  /** Rises each time two engines start afresh with each other. */
  epoch: number;
  /** Where the text after the header belongs. With no text, how much has been sent. */
  position: number;
  /** Rises each time the sender goes back to resend. */
  round: number;
  /** How much of the other direction has arrived. */
  received: number;
  /** The other side's round in which a gap was seen after `received`, or 0. */
  gapRound: number;
  wantsAnswer: boolean;
}

export const LONGEST_HEADER = 128;

export function encodeHeader({ from, epoch, position, round, received, gapRound, wantsAnswer }: Header): string {
  return `${FORMAT} ${from} ${epoch} ${position} ${round} ${received} ${gapRound} ${Number(wantsAnswer)}\n`;
}

const MESSAGE_START = new RegExp(`^${FORMAT} ([\\w-]{1,36})${" (\\d{1,15})".repeat(5)} ([01])\n`);

/** Gives nothing for another format's message, or another program's. */
export function decodeMessage(message: string): [header: Header, text: string] | undefined {
  const [start, from = "", ...fields] = MESSAGE_START.exec(message) ?? [];
  if (start === undefined) return undefined;
  const [epoch = 0, position = 0, round = 0, received = 0, gapRound = 0, wantsAnswer] = fields.map(Number);
  const header = { from, epoch, position, round, received, gapRound, wantsAnswer: wantsAnswer === 1 };
  return [header, message.slice(start.length)];
}

/** Tells every engine that `from` is listening. Its epoch is below any link's, so each answers from its own. */
export function greetingOf(from: string): string {
  return encodeHeader({ from, epoch: 0, position: 0, round: 0, received: 0, gapRound: 0, wantsAnswer: true });
}
