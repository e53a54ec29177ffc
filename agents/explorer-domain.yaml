name: explorer:domain
kind: explorer
description: Entities, their relations and the business rules
prompt: explorer-domain
rules: [prisma-models, limits]
tools: [list_files, read_file, search]
