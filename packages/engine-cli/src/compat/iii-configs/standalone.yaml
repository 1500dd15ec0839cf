registration_namespace_grace_ms: 5000
workers:
  - name: state
  - name: queue
  - { name: http, config: { port: 0 } }
  - name: cron
  - name: pubsub
  - name: configuration
