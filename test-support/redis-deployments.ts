import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { reservePort } from "./ports.ts";
import { startRedis } from "./redis.ts";

/** The benchmarks use this file too, and run outside Vitest. */
export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await sleep(50))
    if (Date.now() > deadline) throw new Error(`Still not true after a minute: ${condition}`);
}

const addressOf = ({ port }) => `127.0.0.1:${port}`;
const SLOTS = 16_384;

/** A self-signed certificate for 127.0.0.1, and the lines of redis.conf that make a server speak only TLS. */
export async function makeCertificate() {
  const folder = await mkdtemp(join(tmpdir(), "iii-tls-"));
  const [certFile, keyFile] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=redis";
  const outputs = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", keyFile, "-out", certFile];
  await promisify(execFile)("openssl", [...request.split(" "), ...outputs]);
  const files = [`tls-cert-file ${certFile}`, `tls-key-file ${keyFile}`, `tls-ca-cert-file ${certFile}`];
  return {
    certFile,
    keyFile,
    config: (port) => ["port 0", `tls-port ${port}`, "tls-replication yes", "tls-cluster yes", ...files],
    remove: () => rm(folder, { recursive: true }),
  };
}

/** Makes a replica catch up without the usual wait for other replicas. */
const PROMPT_SYNC = "repl-diskless-sync-delay 0";

/** Servers and sentinels log in to each other as this user, so that a master can be cut off from them alone. */
const PEER = ["user peer on >peer ~* &* +@all", "masteruser peer", "masterauth peer"];

export async function startReplica(master) {
  const replica = await startRedis({ config: [PROMPT_SYNC, ...PEER, `replicaof 127.0.0.1 ${master.port}`] });
  const isOnline = async () => (await master.cli("info", "replication")).includes(`port=${replica.port},state=online`);
  await until(async () => (await replica.cli("info", "replication")).includes("link_status:up") && isOnline());
  return replica;
}

/** A master and its replicas. `cutOff` parts the master from them and from any sentinels, but not from its clients. */
export async function startReplicated({ replicas: count = 1 } = {}) {
  const master = await startRedis({ config: [PROMPT_SYNC, ...PEER] });
  const replicas = await Promise.all(Array.from({ length: count }, () => startReplica(master)));
  return {
    master,
    replicas,
    replica: replicas[0],
    settings: { url: master.url },
    async cutOff() {
      await master.cli("acl", "setuser", "peer", "-@all");
      await master.cli("client", "kill", "user", "peer");
    },
    stop: () => Promise.all([master, ...replicas].map((server) => server.stop())),
  };
}

/** The same with sentinels. `settings` selects it in the adapter's config, and names only the first sentinel. */
export async function startSentinel({ replicas = 1, sentinels: count = 1, downAfterMs = 1000 } = {}) {
  const servers = await startReplicated({ replicas });
  const config = [
    `sentinel monitor main 127.0.0.1 ${servers.master.port} ${Math.ceil(count / 2)}`,
    `sentinel down-after-milliseconds main ${downAfterMs}`,
    "sentinel failover-timeout main 3000",
    "sentinel auth-user main peer",
    "sentinel auth-pass main peer",
  ];
  const sentinels = await Promise.all(Array.from({ length: count }, () => startRedis({ sentinel: true, config })));
  for (const { cli } of sentinels) {
    await until(async () => (await cli("sentinel", "replicas", "main")).split("link-status\nok").length > replicas);
    await until(async () => (await cli("sentinel", "master", "main")).includes(`other-sentinels\n${count - 1}`));
  }
  return {
    ...servers,
    sentinels,
    sentinel: sentinels[0],
    settings: { sentinel: { name: "main", nodes: [addressOf(sentinels[0])] } },
    stop: () => Promise.all([servers, ...sentinels].map((part) => part.stop())),
  };
}

/** Three masters that share the slots. `settings` selects it in the adapter's config. `config` is for every node. */
export async function startCluster({ config = [] } = {}) {
  const nodes = [];
  async function addNode() {
    const busPort = await reservePort();
    const node = await startRedis({
      config: ["cluster-enabled yes", `cluster-port ${busPort}`, PROMPT_SYNC, ...config],
    });
    node.id = await node.cli("cluster", "myid");
    await node.cli("cluster", "set-config-epoch", nodes.length + 1);
    for (const other of nodes) await other.cli("cluster", "meet", "127.0.0.1", node.port, busPort);
    nodes.push(node);
    return node;
  }
  const everyNode = async (pattern, ...command) =>
    (await Promise.all(nodes.map((node) => node.cli(...command)))).every((reply) => reply.includes(pattern));
  for (let third = 0; third < 3; third++) {
    const [first, next] = [third, third + 1].map((part) => Math.floor((part * SLOTS) / 3));
    await (await addNode()).cli("cluster", "addslotsrange", first, next - 1);
  }
  await until(() => everyNode("cluster_state:ok", "cluster", "info"));
  const masters = [...nodes];
  return {
    masters,
    settings: { cluster: { nodes: masters.map(addressOf) } },
    /** The slot of a hash tag, and the master that has it. */
    async homeOf(tag) {
      const slot = await masters[0].cli("cluster", "keyslot", `{${tag}}`);
      for (const master of masters) {
        if (!(await master.cli("exists", `{${tag}}`)).startsWith("MOVED")) return { slot, master };
      }
    },
    async addReplica(master) {
      const replica = await addNode();
      await until(async () => (await replica.cli("cluster", "replicate", master.id)) === "OK");
      await until(async () => (await replica.cli("info", "replication")).includes("master_link_status:up"));
      await until(() => everyNode(`slave ${master.id}`, "cluster", "nodes"));
      await until(() => everyNode("cluster_state:ok", "cluster", "info"));
      return replica;
    },
    stop: () => Promise.all(nodes.map((node) => node.stop())),
  };
}
