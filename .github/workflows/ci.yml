name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          path: accp
          fetch-depth: 0
          persist-credentials: false

      # The third-party data is not ours to publish. See CONTRIBUTING.md.
      - name: Fetch the third-party data
        if: vars.ACCP_SHARED_REPOSITORY
        uses: actions/checkout@v5
        with:
          repository: ${{ vars.ACCP_SHARED_REPOSITORY }}
          path: shared
          persist-credentials: false

      # The flash figures and the lists of the API hold for this version.
      - name: Install Rust
        run: |
          rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
          rustup default 1.95.0

      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Run every check
        working-directory: accp
        run: |
          if [ -d ../shared ]; then bash .ci/run; else bash .ci/run --without-data; fi
