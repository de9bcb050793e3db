- id: witness
  name: witness
  description: Refuse a commit whose tests would pass without its changes
  entry: witness --staged
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: witness-installed
  name: witness
  description: The same, with the witness that is on PATH
  entry: witness --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
