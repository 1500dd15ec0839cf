packages:
  - packages/*
  - examples/*
  - e2e
  - bench
  - chaos
allowBuilds:
  better-sqlite3: true
  esbuild: false
  msgpackr-extract: false
  protobufjs: false
engineStrict: true
updateNotifier: false
