workers:
  - name: iii-state
  - name: iii-queue
    config:
      queue_configs:
        ledger: { type: fifo, message_group_field: account, max_retries: 25, backoff_ms: 100 }
