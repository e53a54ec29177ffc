name: organizer
kind: organizer
description: Proposes splits, groups and relations for the plan
prompt: organizer
rules:
  - split-oversize
  - split-compound
  - group-by-entity
  - group-by-topic
  - relate-references
  - relate-duplicates
  - relate-lifecycle
