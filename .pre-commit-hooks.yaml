- id: animaworks
  name: Review the requirements
  description: Runs AnimaWorks' rules behind the P0/P1 gate. It calls no model, whatever the config names.
  entry: animaworks review --no-model
  language: node
  # A new story can clash with one in a file that is not staged, so the review always reads them all.
  pass_filenames: false
  files: '(?i)\.(md|markdown|mdx|txt|feature|csv|tsv)$|(^|/)(config\.json|baseline\.json|agents/[^/]+\.ya?ml)$'
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
