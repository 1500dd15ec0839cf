imports:
  - iii-adapter-in-memory-queue
  - iii-adapter-logging
  - ./custom-queue-module.js
workers:
  - class: my::CustomQueueModule
    config:
      adapter:
        name: my::LoggingQueueAdapter
        config:
          inner_adapter: my::InMemoryQueueAdapter
