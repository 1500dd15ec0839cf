export type Environment = Readonly<Record<string, string | undefined>>;

/** An empty `III_*` variable counts as unset, because that is how container tools pass on an unset one. */
export function readVariable(env: Environment, name: `III_${string}`): string | undefined {
  return env[name] || undefined;
}
