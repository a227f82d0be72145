name: Newest clients

# Fails when the newest release of a client answers otherwise than the recorded one.
# docs/contributing.md says what to do then.
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  record:
    strategy:
      fail-fast: false
      matrix:
        subject:
          - tables
          - tests/cases/claude-code
          - tests/cases/codex
          - tests/cases/gemini
          - tests/cases/opencode
          - tests/cases/copilot
          - tests/cases/cline
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      # The clients run in namespaces of their own, which Ubuntu keeps from ordinary users.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo xtask record --check --newest ${{ matrix.subject }}
