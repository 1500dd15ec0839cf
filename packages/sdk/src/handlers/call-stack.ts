/**
 * Whether a function of this name is running or awaiting the current code. V8 follows `await` chains when asked,
 * so this costs nothing until then, where an AsyncLocalStorage would tax every promise in the process.
 */
export function isCalledFrom(functionName: string): boolean {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = Number.POSITIVE_INFINITY;
    Error.prepareStackTrace = (_error, sites) => sites.some((site) => site.getFunctionName() === functionName);
    return (new Error().stack as unknown) === true;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
