name: AnimaWorks requirements gate
description: Reviews a pull request's requirements behind a P0/P1 gate, by the settings of its base branch.
branding:
  icon: check-circle
  color: blue

inputs:
  path:
    description: The project's folder, relative to the workspace.
    default: .
  scope:
    description: '"changes" counts only what the pull request did. "all" counts every finding outside the baseline.'
    default: changes
  config:
    description: The config, relative to the project, if it is not config.json.
    default: ""
  baseline:
    description: The baseline, relative to the project, if it is not .work/baseline.json.
    default: ""
  api-key:
    description: The model's key. Without one, as in a fork's pull request, only the rules run.
    default: ""
  model:
    description: The model to call, in place of the config's.
    default: ""
  allow-removals:
    description: '"true" lets a pull request take a requirements document out of the review.'
    default: "false"
  trust-pull-request:
    description: '"true" judges a pull request by its own settings, baseline and comments, and allows removals.'
    default: "false"

outputs:
  result:
    description: pass, reject or blocked.
    value: ${{ steps.gate.outputs.result }}
  p0-count:
    description: How many P0 findings count.
    value: ${{ steps.gate.outputs.p0-count }}
  p1-count:
    description: How many P1 findings count.
    value: ${{ steps.gate.outputs.p1-count }}
  p2-count:
    description: How many P2 findings count.
    value: ${{ steps.gate.outputs.p2-count }}
  report:
    description: The path of the whole report, in markdown.
    value: ${{ steps.gate.outputs.report }}
  sarif:
    description: The path of the findings, in SARIF.
    value: ${{ steps.gate.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: gate
      shell: bash
      # Inputs travel by the environment, so none of them is ever read as shell.
      run: node "$GITHUB_ACTION_PATH/action/run.mjs"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SCOPE: ${{ inputs.scope }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_ALLOW_REMOVALS: ${{ inputs.allow-removals }}
        INPUT_TRUST_PULL_REQUEST: ${{ inputs.trust-pull-request }}
