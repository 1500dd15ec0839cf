/** What a backend promises for acknowledged data. The engine reports it at start. */
export interface Guarantees {
  /** The worst failure that loses nothing. */
  survives: "nothing" | "process-kill" | "power-loss" | "unknown";
  /** Whether several engines may use it at once and see the same data. */
  shared: boolean;
  /** Where the data is, without secrets. */
  location?: string;
  /** Whether another engine serves the data, so that the scopes which this one does not take are not hidden. */
  hasOwnEngine?: boolean;
  /** Whole sentences on anything else an operator should know. */
  notes?: readonly string[];
}

/** Whether a stopped engine leaves no data in the backend. A server that saves nothing to disk still holds some. */
export function endsWithEngine(guarantees: Guarantees | undefined): boolean {
  return guarantees?.survives === "nothing" && !guarantees.shared;
}
