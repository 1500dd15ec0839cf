import { dirname } from "node:path";

const SECTOR_BYTES = 512;

/** A file or a folder: what a sync has made safe, and the changes since, which a power cut may each lose. */
class Node {
  pending = [];

  /** A sync covers only the changes that came before it began. */
  sync(covered) {
    for (const change of this.pending.filter((each) => covered.has(each))) this.safe = this.apply(this.safe, change);
    this.pending = this.pending.filter((each) => !covered.has(each));
  }

  after(fate) {
    return this.pending.flatMap(fate).reduce(this.apply, this.copy());
  }
}

class File extends Node {
  safe = Buffer.alloc(0);
  /** Where a write with no offset goes. */
  end = 0;

  copy() {
    return Buffer.from(this.safe);
  }

  apply(content, { size, offset, bytes }) {
    const length = size ?? Math.max(content.length, offset + bytes.length);
    const changed = length === content.length ? content : Buffer.concat([content], length);
    bytes?.copy(changed, offset);
    return changed;
  }
}

class Folder extends Node {
  safe = new Map();

  copy() {
    return new Map(this.safe);
  }

  apply(entries, { path, node }) {
    if (node) entries.set(path, node);
    else entries.delete(path);
    return entries;
  }
}

/** Follows a process's calls on the files under `root`, and tells what a power cut could leave of them. */
export class Disk {
  #root;
  #nodes = new Map();
  /** By thread. */
  #syncing = new Map();

  constructor(root) {
    this.#root = root;
    this.#nodes.set(root, new Folder());
  }

  /** Tells whether the call was one on this disk. */
  follow({ name, thread, path: opened, strings, flags, lastNumber, result }) {
    const path = opened ?? String(strings[0]);
    if (path !== this.#root && !path.startsWith(`${this.#root}/`)) return false;
    const node = this.#nodes.get(path);
    if (name === "sync-start") this.#syncing.set(thread, new Set(node.pending));
    else if (name.endsWith("sync")) node.sync(this.#syncing.get(thread));
    else if (name === "mkdir") this.#name(path, new Folder());
    else if (name === "link") this.#name(String(strings[1]), node);
    else if (name === "unlink") this.#name(path, undefined);
    else if (name === "open" && !node) this.#name(path, new File());
    else if (name === "open" && !flags.includes("O_TRUNC")) return false;
    else if (name === "ftruncate") node.pending.push({ size: lastNumber });
    else if (name === "pwrite64") node.pending.push({ offset: lastNumber, bytes: strings[0].subarray(0, result) });
    else if (name === "write") {
      node.pending.push({ offset: node.end, bytes: strings[0].subarray(0, result) });
      node.end += result;
    } else throw new Error(`The simulated disk does not know ${name}, which was called on ${path}.`);
    return true;
  }

  /** The content of each file by its path under the root, where `fate` gives what is left of an unsynced change. */
  files(fate = (change) => [change]) {
    const filesIn = (folder) =>
      [...folder.after(fate)].flatMap(([path, node]) =>
        node instanceof Folder ? filesIn(node) : [[path.slice(this.#root.length + 1), node.after(fate)]],
      );
    return new Map(filesIn(this.#nodes.get(this.#root)));
  }

  #name(path, node) {
    this.#nodes.get(dirname(path)).pending.push({ path, node });
    if (node) this.#nodes.set(path, node);
    else this.#nodes.delete(path);
  }
}

/** One power cut. Each change lasts or not by itself, so a later one can outlast an earlier, and a write can lose sectors. */
export function powerCut(random) {
  const [lasts, tears] = [random.pick([0, 0.5, 0.9, 1]), random.pick([0, 0.05, 0.5])];
  return (change) => {
    if (!random.chance(lasts)) return [];
    return change.bytes && random.chance(tears) ? sectorsOf(change).filter(() => random.chance(0.5)) : [change];
  };
}

function sectorsOf({ offset, bytes }) {
  const sectors = [];
  for (let start = 0, end; start < bytes.length; start = end) {
    end = start + SECTOR_BYTES - ((offset + start) % SECTOR_BYTES);
    sectors.push({ offset: offset + start, bytes: bytes.subarray(start, end) });
  }
  return sectors;
}
