import { readdirSync, readFileSync } from "node:fs";

const MICROS_PER_TICK = 10_000;

/** Every process's id, parent and CPU time. The time includes that of its children that have ended. */
function processes() {
  if (process.platform !== "linux") return [];
  return readdirSync("/proc").flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const fields = readFileSync(`/proc/${name}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
      const ticks = fields.slice(11, 15).reduce((sum, each) => sum + each);
      return { pid: Number(name), parent: fields[1], micros: ticks * MICROS_PER_TICK };
    } catch {
      return []; // It has ended.
    }
  });
}

/** The CPU microseconds so far of all that this process has started, by role. Those not in `roles` are the server's. */
export function cpuByRole(roles) {
  const [all, used] = [processes(), {}];
  const addChildren = (pid) => {
    for (const child of all.filter(({ parent }) => parent === pid)) {
      const role = roles.get(child.pid) ?? "server";
      used[role] = (used[role] ?? 0) + child.micros;
      addChildren(child.pid);
    }
  };
  addChildren(process.pid);
  return used;
}
