export * from "@iii-ts/protocol";
