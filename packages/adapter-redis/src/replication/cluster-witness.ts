import { settlesWithin } from "@iii-ts/core/protocol";
import type { Cluster, Redis } from "ioredis";
import { ANSWER_MS, answersOf, reachedByMajority, type Witness } from "./witness.ts";

/** A line of CLUSTER NODES. */
interface Member {
  id: string;
  flags: string[];
  masterId: string;
  heardAt: number;
  hasSlots: boolean;
}

/** What one node believes of itself, and of every node by its id. */
interface View {
  self: Member;
  members: Map<string, Member>;
}

async function viewOf(node: Redis): Promise<View> {
  const askedAt = performance.now();
  const answers = Promise.all([node.cluster("NODES"), node.time()]);
  if (!(await settlesWithin(answers, ANSWER_MS))) throw new Error("A node of the cluster did not answer.");
  const [table, [seconds, microseconds]] = await answers;
  const nodeNow = Number(seconds) * 1000 + Number(microseconds) / 1000;
  const lines = String(table).trim().split("\n");
  const members = lines.map((line): Member => {
    const [id = "", , flags = "", masterId = "", , pongAt, , , slots] = line.split(" ");
    return { id, flags: flags.split(","), masterId, heardAt: askedAt - nodeNow + Number(pongAt), hasSlots: !!slots };
  });
  return {
    self: members.find(({ flags }) => flags.includes("myself")) as Member,
    members: new Map(members.map((member) => [member.id, member])),
  };
}

function isSoundMaster({ flags }: Member): boolean {
  return flags.includes("master") && !flags.some((flag) => flag.startsWith("fail"));
}

/** Confirms a master that most masters are in touch with, and none of whose replicas has taken over. */
export function clusterWitness(cluster: Cluster): Witness {
  return {
    awaited: "most masters of the cluster confirm that it is still one",
    async ask(server, { following, stragglers }) {
      const own = await viewOf(server);
      const { id } = own.self;
      const members = [...own.members.values()];
      const replicas = members.filter(({ masterId }) => masterId === id).length;
      if (following >= replicas && stragglers.length === 0) return { replicas };
      const peers = cluster.nodes("all").filter((node) => node !== server);
      const views = await answersOf(peers.map(viewOf));
      const hasTakenOver = ({ self }: View): boolean => self.hasSlots && own.members.get(self.id)?.masterId === id;
      if (views.some(hasTakenOver)) return { isReplaced: true };
      const times = views.flatMap(({ self, members }) => {
        const master = members.get(id);
        if (!self.hasSlots || !master || !isSoundMaster(master)) return [];
        // Nodes ping each other seldom, and an answer in either direction shows that they are in touch.
        return [Math.max(master.heardAt, own.members.get(self.id)?.heardAt ?? -Infinity)];
      });
      const voters = members.filter((member) => member.hasSlots || member === own.self).length;
      return { replicas, heardAt: reachedByMajority([performance.now(), ...times], voters) };
    },
  };
}
