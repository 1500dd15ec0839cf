// Importing this registers no worker.
export {
  type AccessConfig,
  type AccessRequest,
  AccessRule,
  accessSettings,
  listen,
  listenerAccess,
  type Refusal,
} from "@iii-ts/http-host";
