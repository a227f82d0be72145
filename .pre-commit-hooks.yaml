# Each hook runs the `heads` that is on PATH. pre-commit cannot build a Cargo workspace itself.
- id: heads-secrets
  name: heads secrets
  description: Finds plain-text secrets in the staged files of Claude Code, Codex and other clients.
  entry: heads secrets --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: heads-secrets-files
  name: heads secrets in named files
  description: Finds plain-text secrets in the files that `files` selects, as in a dotfiles repository.
  entry: heads secrets
  language: system
  files: (?i)\.(jsonc?|toml|ya?ml|mdc?|sh|py|[cm]?js|ts)$
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: heads-review
  name: heads review
  description: Finds invalid entries, missing scripts and secrets in the clients' files of this repository.
  entry: heads review
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
