# The config of both engines in compose.yaml. Their listeners take III_HOST, III_PORT and III_TOKEN.
workers:
  - name: iii-state
    config:
      adapter: &redis
        name: redis
        config:
          redis_url: ${REDIS_URL}
  - name: iii-queue
    config:
      adapter: *redis
  - name: iii-cron
  - name: iii-workflow
  - name: iii-console
    config:
      host: ${III_HOST}
