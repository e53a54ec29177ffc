name: reviewer:completeness
kind: reviewer
description: What the requirements leave out
id_prefix: COMP
prompt: reviewer-completeness
rules:
  - no-criteria
  - no-failure-case
  - no-priority
  - no-normal-case
  - undefined-persona
  - no-overview
  - no-non-goals
  - no-metrics
  - no-epic
