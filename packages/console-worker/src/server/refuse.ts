import { type Refusal, respond } from "@iii-ts/http-host";

/** In the form in which the page reads every error. */
export function refuse({ status, code, message }: Refusal): Response {
  return respond({ status, message: JSON.stringify({ error: { code, message } }), contentType: "application/json" });
}
