name: explorer:nfr
kind: explorer
description: Authentication, security, performance and operations
prompt: explorer-nfr
rules:
  - safeguards
tools: [list_files, read_file, search]
