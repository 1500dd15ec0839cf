/** The code with which either end lets go of a job whose handler another engine may take up, or has taken up. */
export const JOB_LEFT = "JOB_LEFT";

/** The part of a job's ticket that its worker reads. The rest is for engines. */
export interface TicketTerms {
  /** How long the handler may go on with no engine. After that, the job may start again. */
  graceMs: number;
  /** Whether other engines would start the job if this one only fell silent. */
  isShared: boolean;
}

export function ticketPrefix({ graceMs, isShared }: TicketTerms): string {
  return `${Math.floor(graceMs)}:${isShared ? "shared" : "own"}:`;
}

export function termsOf(ticket: string): TicketTerms {
  const [graceMs, store] = ticket.split(":", 2);
  return { graceMs: Number(graceMs), isShared: store === "shared" };
}
