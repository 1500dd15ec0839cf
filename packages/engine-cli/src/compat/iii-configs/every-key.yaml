workers:
  - { name: iii-worker-manager, config: { host: 127.0.0.1, port: 0, handshake_timeout_ms: 10000 } }
  - { name: iii-worker-manager, config: { port: 0 } }
  - name: iii-engine-functions
  - name: iii-state
    config:
      adapter: { name: kv, config: { store_method: in_memory } }
      triggers_enabled: true
      max_value_bytes: 1048576
      save_interval_ms: 1000
  - name: iii-queue
    config:
      adapter:
        name: builtin
        config:
          {
            store_method: in_memory,
            max_attempts: 3,
            backoff_ms: 1000,
            concurrency: 10,
            poll_interval_ms: 100,
            mode: concurrent,
          }
      queue_configs:
        default: { max_retries: 5, concurrency: 5, type: standard }
        once: { max_retries: 0, backoff_ms: 0 }
        payment: { type: fifo, message_group_field: id, concurrency: 1, poll_interval_ms: 100 }
        urgent: { max_priority: 10, priority_field: priority }
modules:
  - name: iii-http
    config:
      port: 0
      middleware: [{ function_id: auth, phase: preHandler, priority: 1 }]
  - { name: iii-stream, config: { port: 0, adapter: { name: kv } } }
  - { class: modules::cron::CronModule, config: { adapter: { name: kv } } }
