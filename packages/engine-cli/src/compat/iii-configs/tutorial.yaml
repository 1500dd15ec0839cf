modules:
  - class: modules::state::StateModule
    config: { adapter: { name: file_based, config: { file_path: ./data/state } } }
  - class: modules::queue::QueueModule
    config: { adapter: { name: in_memory } }
