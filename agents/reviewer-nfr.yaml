name: reviewer:nfr
kind: reviewer
description: Security, speed, accessibility and retention requirements
id_prefix: NFR
prompt: reviewer-nfr
rules:
  - no-nfrs
  - nfr-area-missing
  - nfr-no-figure
  - plain-text-data
  - allows-exploit
  - act-without-login
  - inaccessible
