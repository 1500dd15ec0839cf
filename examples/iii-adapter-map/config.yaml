workers:
  - name: iii-state
    config:
      adapter:
        name: map # loads the package iii-adapter-map
