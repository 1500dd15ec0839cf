workers:
  - name: iii-queue
    config:
      adapter:
        name: rabbitmq
        config:
          { amqp_url: "${AMQP_URL}", max_attempts: 3, prefetch_count: 10, queue_mode: standard, priority_field: rank }
