export type Environment = Readonly<Record<string, string | undefined>>;

/** What Kubernetes puts in `III_PORT` of every pod in a namespace that has a Service named `iii`. */
const SERVICE_LINK = /^tcp:\/\/.+:\d+$/;

/** An empty `III_*` variable counts as unset, because that is how container tools pass on an unset one. */
export function readVariable(env: Environment, name: `III_${string}`): string | undefined {
  const value = env[name] || undefined;
  return name === "III_PORT" && SERVICE_LINK.test(value ?? "") ? undefined : value;
}
