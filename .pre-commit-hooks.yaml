- id: cuconst-lint
  name: cuconst-lint
  description: Finds misuse of CUDA __constant__ memory, with the installed program.
  entry: cuconst-lint
  language: system
  files: \.(cu|cuh)$
  # Batches would each see only a part of the program.
  require_serial: true
- id: cuconst-lint-wheel
  name: cuconst-lint
  description: Finds misuse of CUDA __constant__ memory. Builds and installs its own wheel, once.
  entry: cuconst-lint
  language: python
  files: \.(cu|cuh)$
  require_serial: true
