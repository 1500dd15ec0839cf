export type ConfigPath = readonly (string | number)[];

/** A fault in a config. The CLI turns `path` into a file and a line. */
export class ConfigError extends Error {
  override readonly name: string = "ConfigError";
  readonly code = "CONFIG_INVALID";
  readonly path: ConfigPath;
  /** The message without the path. */
  readonly problem: string;

  constructor(path: ConfigPath, problem: string, options?: ErrorOptions) {
    super(path.length > 0 ? `${path.join(".")}: ${problem}` : problem, options);
    this.path = path;
    this.problem = problem;
  }
}

export function isConfigError(error: unknown): error is ConfigError {
  return error instanceof Error && error.name === "ConfigError";
}

/** Runs `work`, whose config errors are relative to `path`. */
export async function underPath<T>(path: ConfigPath, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw isConfigError(error)
      ? new ConfigError([...path, ...error.path], error.problem, { cause: error.cause })
      : error;
  }
}
