port: ${PORT:0}
modules:
  - class: modules::stream::StreamModule
    config:
      port: 0
      adapter: { class: modules::stream::adapters::RedisAdapter, config: { redis_url: "${REDIS_URL}" } }
  - class: modules::state::StateModule
    config:
      adapter: { class: modules::state::adapters::KvStore, config: { store_method: file_based } }
  - class: modules::queue::QueueModule
    config:
      adapter: { class: modules::queue::RedisAdapter, config: { redis_url: "${REDIS_URL}" } }
  - class: modules::pubsub::PubSubModule
    config:
      adapter: { class: modules::pubsub::RedisAdapter, config: { redis_url: "${REDIS_URL}" } }
  - class: modules::cron::CronModule
    config:
      adapter: { class: modules::cron::RedisCronAdapter, config: { redis_url: "${REDIS_URL}" } }
