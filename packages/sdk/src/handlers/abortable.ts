/** Work that can be called off. An AbortController is costly, so only code that reads `signal` gets one. */
export class Abortable {
  abortReason: Error | undefined;
  /** Hears of an abort without a signal. */
  onAbort: (() => void) | undefined;
  #controller: AbortController | undefined;

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.abortReason) this.#controller.abort(this.abortReason);
    return this.#controller.signal;
  }

  abort(reason: Error): void {
    this.abortReason ??= reason;
    this.onAbort?.();
    this.#controller?.abort(reason);
  }

  throwIfAborted(): void {
    if (this.abortReason) throw this.abortReason;
  }
}
