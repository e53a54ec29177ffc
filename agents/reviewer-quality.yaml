name: reviewer:quality
kind: reviewer
description: Wording and size of each story
id_prefix: QUAL
prompt: reviewer-quality
rules:
  - malformed-story
  - compound-story
  - extra-text
  - odd-template
  - no-value
  - vague-word
  - vague-criteria
  - vague-pronoun
  - weak-verb
  - dictated-design
  - oversize-story
  - placeholder
