import type { Clock, JobStatus } from "@iii-ts/protocol";
import type { DeadJob, DeadLetters, Inbox, Inspect, Page, PageRequest, StoredJob } from "../adapter.ts";
import type { JobStore, StoreSignals } from "../pump/job-store.ts";
import type { Inboxes } from "./inboxes.ts";
import type { JobTable } from "./job-table.ts";
import { type Row, toStoredJob } from "./row.ts";

function listJobs(inboxes: Inboxes, name: Inbox, status: JobStatus, request: PageRequest): Page<StoredJob> {
  const page = inboxes.find(name)?.jobs.lists.page(status, request) ?? { items: [] };
  return { ...page, items: page.items.map(toStoredJob) };
}

function deadRowsOldestFirst(jobs: JobTable, ids: readonly string[] | "all"): Row[] {
  const rows = ids === "all" ? jobs.lists.all("dead") : [...new Set(ids)].flatMap((id) => jobs.find(id) ?? []);
  return rows.filter(({ status }) => status === "dead").sort((left, right) => right.listedAt - left.listedAt);
}

export function deadLettersOf(inboxes: Inboxes, signals: StoreSignals): DeadLetters {
  const move = (how: "redrive" | "delete", name: Inbox, ids: readonly string[] | "all"): number => {
    const jobs = inboxes.find(name)?.jobs;
    if (!jobs) return 0;
    const rows = deadRowsOldestFirst(jobs, ids);
    for (const row of rows) jobs[how](row);
    signals.ready(name);
    return rows.length;
  };
  return {
    list: async (name, request) => listJobs(inboxes, name, "dead", request) as Page<StoredJob & DeadJob>,
    redrive: async (name, ids) => move("redrive", name, ids),
    discard: async (name, ids) => move("delete", name, ids),
  };
}

export function inspectOf(inboxes: Inboxes, signals: StoreSignals, clock: Clock): Inspect {
  return {
    inboxes: async () => inboxes.names(),
    stats: async (name) => inboxes.find(name)?.stats(clock.now()),
    async remove(name) {
      const inbox = inboxes.find(name);
      // An open consumer keeps its inbox in being.
      if (inbox?.consumers.size === 0) inboxes.delete(inbox);
      else inbox?.clear();
      signals.revoked(name);
    },
    async removeIfUnused(name) {
      const inbox = inboxes.find(name);
      if (inbox?.jobs.isEmpty && inbox.consumers.size === 0 && !inbox.paused) inboxes.delete(inbox);
    },
  };
}

export function controlOf(inboxes: Inboxes, signals: StoreSignals): JobStore["control"] {
  return {
    async get(name, id) {
      const row = inboxes.find(name)?.jobs.find(id);
      return row && toStoredJob(row);
    },
    list: async (name, status, request) => listJobs(inboxes, name, status, request),
    async cancel(name, id) {
      const jobs = inboxes.find(name)?.jobs;
      const row = jobs?.find(id);
      if (!jobs || !row || row.status === "dead" || row.status === "done") return false;
      jobs.delete(row);
      if (row.status === "running") signals.revoked(name);
      else signals.ready(name);
      return true;
    },
    async purge(name) {
      const jobs = inboxes.find(name)?.jobs;
      if (!jobs) return 0;
      const rows = jobs.lists.all("waiting").concat(jobs.lists.all("delayed"));
      for (const row of rows) jobs.delete(row);
      return rows.length;
    },
    async setProgress(name, id, progress) {
      const row = inboxes.find(name)?.jobs.find(id);
      if (row?.status !== "running") return false;
      row.notes.progress = progress;
      return true;
    },
    async setPaused(name, paused) {
      const inbox = paused ? inboxes.findOrCreate(name) : inboxes.find(name);
      if (inbox) inbox.paused = paused;
      signals.ready(name);
    },
    async regroup(name, groups) {
      const jobs = inboxes.find(name)?.jobs;
      for (const [id, group] of groups) {
        const row = jobs?.find(id);
        if (row) jobs?.regroup(row, group);
      }
      signals.ready(name);
    },
  };
}
