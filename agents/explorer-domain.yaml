name: explorer:domain
kind: explorer
description: Entities, their relations and the business rules
prompt: explorer-domain
rules:
  - prisma-models
  - typeorm-models
  - drizzle-models
  - mongoose-models
  - sqlalchemy-models
  - sqlmodel-models
  - django-models
  - gorm-models
  - jpa-models
  - activerecord-models
  - eloquent-models
  - sql-tables
  - limits
tools: [list_files, read_file, search]
