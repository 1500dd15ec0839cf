workers:
  - name: iii-state
    config:
      adapter:
        name: table # loads the package iii-adapter-table
        config: { path: state.db }
  - name: iii-cron
