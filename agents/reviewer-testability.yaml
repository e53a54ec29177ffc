name: reviewer:testability
kind: reviewer
description: Whether each criterion can be checked
id_prefix: TEST
prompt: reviewer-testability
rules:
  - incomplete-scenario
  - ears-form
  - subjective-result
  - unobservable-result
  - random-result
  - weak-given
  - no-sample-data
  - untested-limit
  - few-boundaries
