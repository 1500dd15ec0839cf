/**
 * Resolves at the first SIGTERM or SIGINT. Later ones do nothing: one Ctrl-C arrives twice through npm, and the
 * drain has a deadline of its own.
 */
export function catchStopSignals(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
}
