name: explorer:tech
kind: explorer
description: Languages, runtimes, frameworks, dependencies and build commands
prompt: explorer-tech
rules:
  - languages
  - manifests
  - commands
  - stated-versions
  - uncovered
  - broken-files
tools: [list_files, read_file, search]
