import { Option } from "commander";
import { Failure } from "../failure.ts";

/** Pairs with `report` and `printList`. */
export function jsonOption(): Option {
  return new Option("--json", "print JSON for scripts; a list is one value a line");
}

/** Pairs with `confirm`. */
export function yesOption(): Option {
  return new Option("-y, --yes", "do not ask for confirmation");
}

export function limitOption(
  description = "the most rows to print, or all (default: 100 on a terminal, else all)",
): Option {
  return new Option("--limit <count>", description).argParser((text) => {
    if (text === "all") return Infinity;
    if (/^[1-9]\d*$/.test(text)) return Number(text);
    throw new Failure("--limit: Expected a whole number of at least 1, or all.", "usage");
  });
}
