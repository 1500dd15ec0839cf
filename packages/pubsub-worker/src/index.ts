import { registerWorker, settings, type WorkerDefinition } from "@iii-ts/core";
import { Topics } from "./topics.ts";

const NAME = "iii-pubsub";

export const pubsubWorker: WorkerDefinition<object> = {
  name: NAME,
  originalName: NAME,
  aliases: ["pubsub", "modules::pubsub::PubSubModule"],
  package: "@iii-ts/pubsub-worker",
  schema: settings({}),
  create(engine) {
    const topics = new Topics(engine);
    engine.registerFunction("publish", (payload, context) => topics.publish(payload, context), {
      description: "Sends a message to everyone who is subscribed to a topic, without storing it",
      worker: NAME,
    });
    engine.registerTriggerType(
      {
        id: "subscribe",
        description: "Runs a function for each message of a topic, while its worker is connected",
        register: (trigger) => topics.subscribe(trigger),
        unregister: (trigger) => topics.unsubscribe(trigger),
      },
      NAME,
    );
    return {};
  },
};

registerWorker(pubsubWorker);
