/**
 * Messages between the engines that share a store. They are not stored: each arrives at most once, and only at a
 * mailbox that is open. Those of one mailbox arrive in the order sent, unless a connection was lost between them.
 * They never reach the engines of another store on the same server.
 */
export interface Messages {
  /** The longest message, in UTF-8 bytes. At least 4,000. The engine splits and paces what is longer. */
  readonly maxBytes: number;
  /**
   * Resolves once messages to `address`, and to all, arrive. If the backend blocks them, it rejects within a deadline
   * and names the remedy. An address is up to 36 letters, digits and hyphens.
   */
  open(address: string, listener: MessageListener): Promise<Mailbox>;
}

export interface MessageListener {
  onMessage(text: string): void;
  /** The mailbox is listening again, and may have missed messages. */
  onGap(): void;
}

/** Its user closes it, before or after the adapter is destroyed. */
export interface Mailbox {
  /**
   * Without `to`, every mailbox gets them, this one too. The texts are well formed and hold no NUL.
   * It settles within a deadline and never resends. Resolving does not prove that anyone got them.
   */
  send(to: string | undefined, texts: readonly string[]): Promise<void>;
  close(): Promise<void>;
}
