# A change to one file, or its deletion, can break a kernel in another. So each hook runs on every
# commit and reports on the whole project; the cache makes that quick.
- id: cuconst-lint
  name: cuconst-lint
  description: Finds misuse of CUDA __constant__ memory, with the installed program.
  entry: cuconst-lint .
  language: system
  always_run: true
  pass_filenames: false
- id: cuconst-lint-wheel
  name: cuconst-lint
  description: Finds misuse of CUDA __constant__ memory. Builds and installs its own wheel, once.
  entry: cuconst-lint .
  language: python
  always_run: true
  pass_filenames: false
