modules:
  - class: modules::streams::StreamModule
    config:
      port: 0
      adapter: { class: modules::streams::adapters::RedisAdapter, config: { redis_url: "${REDIS_URL}" } }
  - class: modules::event::EventModule
    config:
      adapter: { class: modules::event::RedisAdapter, config: { redis_url: "${REDIS_URL}" } }
  - class: modules::cron::CronModule
    config:
      adapter: { class: modules::cron::RedisCronAdapter, config: { redis_url: "${REDIS_URL}" } }
