import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { reservePort } from "./ports.ts";
import { findProgram } from "./programs.ts";

const REMEDY = "apt-get install rabbitmq-server";
// On Debian, the rabbitmq-server on the PATH is a wrapper that switches to the system broker's user and folders.
const server = findProgram("rabbitmq-server", REMEDY, ["/usr/lib/rabbitmq/bin"]);
const epmd = server && findProgram("epmd", REMEDY);

export const hasRabbitMq = epmd !== undefined;

/** Runs a program that is killed when its standard input closes, so that it cannot outlive this process. */
function launch(program, args, env) {
  const script = 'exec 3<&0; "$@" </dev/null & pid=$!; (read -r _ <&3; kill -9 $pid) >/dev/null 2>&1 & wait $pid';
  const child = spawn("sh", ["-c", script, "sh", program, ...args], { env, cwd: env.HOME, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output = (output + text).slice(-4000);
    });
  }
  const exited = once(child, "exit");
  return {
    isRunning: () => child.exitCode === null && child.signalCode === null,
    output: () => output,
    async kill() {
      child.stdin.destroy();
      await exited;
    },
  };
}

async function waitUntilListening(program, port) {
  for (;;) {
    if (!program.isRunning()) throw new Error(`The server for port ${port} exited:\n${program.output()}`);
    const socket = connect(port, "127.0.0.1");
    try {
      return await once(socket, "connect");
    } catch {
      await sleep(100);
    } finally {
      socket.destroy();
    }
  }
}

/**
 * A private broker on loopback. `kill` is a kill -9, `start` brings it back with its data, and `stop` deletes it.
 * `config` holds extra lines for rabbitmq.conf. With `joins`, it becomes a further node of that broker's cluster.
 */
export async function startRabbitMq({ config = [], joins = undefined } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "iii-rabbitmq-"));
  const [port, distributionPort] = [await reservePort(), await reservePort()];
  const epmdPort = joins?.epmdPort ?? (await reservePort());
  const node = `iii-${port}@localhost`;
  const cluster = joins ? [`cluster_formation.classic_config.nodes.1 = ${joins.node}`] : [];
  if (joins) await copyFile(join(joins.folder, ".erlang.cookie"), join(folder, ".erlang.cookie"));
  await writeFile(join(folder, "plugins"), "[].\n");
  await writeFile(
    join(folder, "rabbitmq.conf"),
    [`listeners.tcp.1 = 127.0.0.1:${port}`, ...cluster, ...config, ""].join("\n"),
  );
  const env = {
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    HOME: folder,
    ERL_EPMD_ADDRESS: "127.0.0.1",
    ERL_EPMD_PORT: String(epmdPort),
    RABBITMQ_NODENAME: node,
    RABBITMQ_DIST_PORT: String(distributionPort),
    RABBITMQ_CONF_ENV_FILE: join(folder, "absent"),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, "absent.config"),
    RABBITMQ_CONFIG_FILE: join(folder, "rabbitmq.conf"),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, "plugins"),
    RABBITMQ_MNESIA_BASE: join(folder, "data"),
    RABBITMQ_LOG_BASE: join(folder, "log"),
    RABBITMQ_PID_FILE: join(folder, "pid"),
    // Makes the script replace itself with the Erlang machine, which is then the process that gets killed.
    RABBITMQ_ALLOW_INPUT: "true",
    RABBITMQ_SCHEDULER_BIND_TYPE: "u",
    RABBITMQ_SCHEDULER_BUSY_WAIT_THRESHOLD: "none",
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: [
      "-noinput -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
      // After a kill, the broker would otherwise hold some delayed jobs back for three minutes.
      "-rabbit dead_letter_worker_publisher_confirm_timeout 10000",
    ].join(" "),
  };
  const portMapper = joins ? undefined : launch(epmd, ["-address", "127.0.0.1", "-port", String(epmdPort)], env);
  let broker;
  const start = async () => {
    if (!broker?.isRunning()) broker = launch(server, [], env);
    await waitUntilListening(broker, port);
  };
  const kill = async () => broker?.kill();
  const stop = async () => {
    await kill();
    await portMapper?.kill();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  try {
    if (portMapper) await waitUntilListening(portMapper, epmdPort);
    await start();
  } catch (error) {
    await stop();
    throw error;
  }
  /** Runs `rabbitmqctl` against this broker, and gives what it printed. */
  const ctl = async (...args) => {
    const program = join(dirname(server), "rabbitmqctl");
    return (await promisify(execFile)(program, ["--node", node, "--quiet", ...args], { env })).stdout;
  };
  return { url: `amqp://guest:guest@127.0.0.1:${port}`, port, node, epmdPort, folder, kill, start, stop, ctl };
}
