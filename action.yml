name: cuconst-lint
description: Finds misuse of CUDA __constant__ memory. The job needs the headers of CUDA and of g++.
inputs:
  args:
    description: Options and paths, quoted as in a shell. Nothing in them is expanded or run.
    default: ''
  format:
    description: The report's format. `github` annotates the pull request; `sarif` is for code scanning.
    default: github
  output:
    description: A file for the report, instead of the job's log.
    default: ''
  package:
    description: The path or URL of the linter's tarball. By default, that of this version's release.
    default: ''
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ~/.cache/cuconst-lint
        key: cuconst-lint-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: cuconst-lint-${{ runner.os }}-${{ github.job }}-
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_PACKAGE: ${{ inputs.package }}
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
