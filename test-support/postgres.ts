import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { reservePort } from "./ports.ts";
import { findProgram, untilPrinted } from "./programs.ts";

const DEBIAN_HOME = "/usr/lib/postgresql";
const versions = existsSync(DEBIAN_HOME) ? readdirSync(DEBIAN_HOME).sort((a, b) => b - a) : [];
const folders = versions.map((version) => join(DEBIAN_HOME, version, "bin"));
const server = findProgram("postgres", "apt-get install postgresql", folders);
const bouncer = findProgram("pgbouncer", "apt-get install pgbouncer", ["/usr/sbin"]);

export const hasPostgres = server !== undefined;
export const hasPgbouncer = hasPostgres && bouncer !== undefined;

const idOfNobody = (flag) => Number(execFileSync("id", [flag, "nobody"]));
/** Neither program runs as root. */
const account = process.getuid?.() === 0 ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : {};
/** Without the `PG…` variables, which could point a program at another server. */
const launch = { ...account, cwd: tmpdir(), env: { PATH: process.env.PATH, LC_ALL: "C" } };

const run = (program, ...args) => promisify(execFile)(join(dirname(server), program), args.map(String), launch);

function handOver(path) {
  if (account.uid !== undefined) chownSync(path, account.uid, account.gid);
  return path;
}

/** Each child of a server leads a process group of its own, so they are signalled one by one. */
function signalWithChildren({ pid }, signal) {
  const send = (target, name) => {
    try {
      process.kill(Number(target), name);
    } catch {}
  };
  const list = `/proc/${pid}/task/${pid}/children`;
  send(pid, "SIGSTOP");
  const children = existsSync(list) ? readFileSync(list, "utf8").split(" ").filter(Boolean) : [];
  for (const target of [...children, pid]) send(target, signal);
}

/** Starts a program that keeps its files in `folder`, and gives the controls that servers and poolers share. */
async function supervise(program, args, ready, folder, env) {
  let child;
  const killNow = () => child && signalWithChildren(child, "SIGKILL");
  const controls = {
    get pid() {
      return child?.pid;
    },
    async start() {
      if (child) return;
      child = spawn(program, args, { ...launch, env: { ...launch.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
      process.once("exit", killNow);
      await untilPrinted(child, ready);
    },
    async kill() {
      if (!child) return;
      // The pipes close when the last child has gone, and with it the shared memory that would bar a restart.
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (isRunning) await Promise.all([once(child, "close"), killNow()]);
      process.off("exit", killNow);
      child = undefined;
    },
    /** Freezes every process, with the connections open, until `resume`. */
    pause: () => signalWithChildren(child, "SIGSTOP"),
    resume: () => signalWithChildren(child, "SIGCONT"),
    /** Ends the program and deletes its data. */
    async stop() {
      // An immediate shutdown gives the shared memory back, which SIGKILL does not.
      if (child?.exitCode === null && child.signalCode === null) {
        controls.resume();
        await Promise.all([once(child, "close"), child.kill("SIGQUIT")]);
      }
      await controls.kill();
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  await controls.start();
  return controls;
}

/**
 * A private PostgreSQL on loopback that syncs every commit. `url` is for the role `app`, which owns the database
 * `app` and is no superuser. `config` holds lines of postgresql.conf, and `files` further files of the data folder
 * by name. With `standbyOf`, it is a copy of that server and follows it. `kill` is SIGKILL for all its processes;
 * `start` brings it back with its data. `env` holds further variables for the server.
 */
export async function startPostgres({ config = [], files = {}, standbyOf, env } = {}) {
  const port = await reservePort();
  const folder = handOver(await mkdtemp(join(tmpdir(), "iii-postgres-")));
  const common = ["--pgdata", folder, "--no-sync", "--username", "postgres"];
  if (standbyOf) await run("pg_basebackup", ...common, "-h", "127.0.0.1", "-p", standbyOf.port, "-R", "-c", "fast");
  else await run("initdb", ...common, "--auth", "trust", "--no-locale", "--encoding", "UTF8");

  const settings = [
    "listen_addresses = '127.0.0.1'",
    `port = ${port}`,
    "unix_socket_directories = ''",
    // Its files go with the folder, even after a kill.
    "dynamic_shared_memory_type = mmap",
    "recovery_init_sync_method = syncfs",
    ...config,
  ];
  for (const [name, text] of Object.entries({ "postgresql.conf": `${settings.join("\n")}\n`, ...files })) {
    await writeFile(join(folder, name), text, { mode: 0o600 });
    handOver(join(folder, name));
  }

  const urlOf = (role, database = "app") => `postgres://${role}@127.0.0.1:${port}/${database}`;
  async function psql(url, ...statements) {
    const commands = statements.flatMap((statement) => ["-c", statement]);
    return (await run("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-d", url, ...commands)).stdout.trim();
  }
  const controls = await supervise(server, ["-D", folder], /ready to accept (read-only )?connections/, folder, env);
  if (!standbyOf) await psql(urlOf("postgres", "postgres"), "CREATE ROLE app LOGIN", "CREATE DATABASE app OWNER app");
  return Object.assign(controls, {
    url: urlOf("app"),
    urlOf,
    port,
    /** Runs each statement as the superuser in the database `app`, and gives what `psql` printed. */
    sql: (...statements) => psql(urlOf("postgres"), ...statements),
  });
}

/** A private pgbouncer in transaction mode, in front of `postgres`. `config` holds lines of its main section. */
export async function startPgbouncer(postgres, { config = [] } = {}) {
  const port = await reservePort();
  const folder = handOver(await mkdtemp(join(tmpdir(), "iii-pgbouncer-")));
  const file = join(folder, "pgbouncer.ini");
  const lines = [
    "[databases]",
    `app = host=127.0.0.1 port=${postgres.port} user=app`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = any",
    "pool_mode = transaction",
    "server_login_retry = 1",
    ...config,
  ];
  await writeFile(file, `${lines.join("\n")}\n`);
  const controls = await supervise(bouncer, [file], /process up/, folder);
  return Object.assign(controls, { url: `postgres://app@127.0.0.1:${port}/app`, port });
}
