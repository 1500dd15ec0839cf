port: ${PORT:0}
modules:
  - class: modules::stream::StreamModule
    config:
      port: ${STREAM_PORT:0}
      host: 127.0.0.1
      auth_function: motia::stream::authenticate
      adapter:
        class: modules::stream::adapters::KvStore
        config: { store_method: file_based, file_path: ./data/stream_store, save_interval_ms: 5000, channel_size: 256 }
  - class: modules::state::StateModule
    config:
      adapter:
        class: modules::state::adapters::KvStore
        config: { store_method: file_based, file_path: ./data/state_store.db }
  - class: modules::api::RestApiModule
    config:
      port: ${HTTP_PORT:0}
      host: 127.0.0.1
      default_timeout: 30000
      concurrency_request_limit: 1024
      cors: { allowed_origins: ["*"], allowed_methods: [GET, POST, PUT, DELETE, OPTIONS] }
  - class: modules::observability::OtelModule
    config:
      enabled: ${OTEL_ENABLED:true}
      service_version: ${SERVICE_VERSION:__III_ENGINE_VERSION__}
  - class: modules::queue::QueueModule
    config:
      adapter:
        class: modules::queue::BuiltinQueueAdapter
  - class: modules::pubsub::PubSubModule
    config:
      adapter:
        class: modules::pubsub::LocalAdapter
  - class: modules::cron::CronModule
    config:
      adapter:
        class: modules::cron::KvCronAdapter
        config: { lock_ttl_ms: 30000, lock_index: cron_locks }
  - class: modules::kv_server::KvServer
    config: { store_method: file_based, file_path: ./data/kv_store, save_interval_ms: 5000 }
  - class: modules::http_functions::HttpFunctionsModule
    config: { security: { url_allowlist: ["*"] } }
  - class: modules::telemetry::TelemetryModule
  - class: modules::shell::ExecModule
    config:
      watch: [steps/**/*.ts, motia.config.ts]
      exec: ["true"]
