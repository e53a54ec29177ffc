name: reviewer:consistency
kind: reviewer
description: Ids, references and statements that clash
id_prefix: CONS
prompt: reviewer-consistency
rules:
  - repeated-id
  - dangling-reference
  - duplicate
  - near-duplicate
  - contradiction
  - term-variant
  - id-gap
  - id-format
  - unknown-endpoint
  - unknown-page
  - unknown-entity
  - limit-drift
