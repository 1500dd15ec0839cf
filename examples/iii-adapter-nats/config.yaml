workers:
  - name: iii-queue
    config:
      adapter:
        name: nats # loads the package iii-adapter-nats
        config:
          url: ${NATS_URL}
