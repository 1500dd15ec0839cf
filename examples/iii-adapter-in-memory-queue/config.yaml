workers:
  - name: iii-queue
    config:
      adapter:
        name: in-memory-queue # loads the package iii-adapter-in-memory-queue
