workers:
  - name: iii-state
  - name: iii-workflow
  - name: iii-queue
    config:
      queue_configs:
        embed:
          concurrency: 20
          rate_limit: { max: 500, per_ms: 1s }
          per_key: { field: tenant, concurrency: 5, rate_limit: { max: 100, per_ms: 1s } }
          max_retries: 8
          backoff_ms: 100
