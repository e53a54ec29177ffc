import { CODE_LINE, COMPOSE } from "../lines.js";
import { DOCKERFILE } from "../stated/runtimes.js";

/** A path, the line worth citing, and what the file is. */
export type KnownFile = readonly [path: RegExp, line: RegExp, en: string, ja: string];

export const CI_FILES: KnownFile[] = [
  [/(?:^|\/)\.github\/workflows\/[^/]+\.ya?ml$/, /^name:/, "GitHub Actions workflow", "GitHub Actions のワークフロー"],
  [
    /(?:^|\/)(?:(?:\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.cirrus|\.?appveyor|(?:azure|bitbucket)-pipelines|cloudbuild|buildspec|codemagic|bitrise)[\w.-]{0,40}\.ya?ml|\.(?:circleci|buildkite|woodpecker|semaphore|tekton|azure-pipelines|(?:gitea|forgejo)\/workflows)\/[^/]+\.ya?ml|Jenkinsfile[\w.-]{0,40}|\.teamcity\/settings\.kts)$/,
    CODE_LINE,
    "CI configuration",
    "CI の設定",
  ],
];

export const DEPLOYMENT_FILES: KnownFile[] = [
  [DOCKERFILE, /^FROM\s/i, "container image", "コンテナイメージの定義"],
  [COMPOSE, /^services:/, "Docker Compose file", "Docker Compose の定義"],
  [
    /(?:^|\/)(?:(?:vercel|now|firebase|railway|eas|cdk|azuredeploy|staticwebapp\.config|Dockerrun\.aws)\.json|(?:netlify|fly|railway|nixpacks|samconfig)\.toml|wrangler\.(?:toml|jsonc?)|(?:render|serverless|heroku|amplify|apphosting|skaffold|vapor|appspec|\.goreleaser)\.ya?ml|config\/deploy\.(?:rb|yml)|Procfile|Capfile|sst\.config\.ts|ecosystem\.config\.(?:c?js|json)|deploy[\w-]{0,40}\.(?:sh|ps1|php))$|^app\.yaml$/,
    /^(?!\s*(?:#|\/\/)).*\w/,
    "deployment settings",
    "デプロイの設定",
  ],
  [
    /(?:^|\/)(?:Chart\.yaml|kustomization\.ya?ml|[\w-]{0,60}deployment\.ya?ml)$/,
    /^(?:kind|name):/,
    "Kubernetes settings",
    "Kubernetes の設定",
  ],
  [/(?:^|\/)(?:main\.(?:tf|bicep)|Pulumi\.yaml)$/, CODE_LINE, "infrastructure as code", "インフラの定義"],
];

export const UPDATE_FILES: KnownFile[] = [
  [
    /^\.github\/dependabot\.ya?ml$|^renovate\.json5?$/,
    /^updates:|"extends"/,
    "dependency updates",
    "依存関係の更新設定",
  ],
];

export const TEST_FILE =
  /(?:^|\/)(?:__tests__|tests?|spec|e2e|cypress|androidTest|[\w.-]{1,80}(?:Tests?|[-_.]tests?))\/|[._-](?:test|spec|cy)s?\.\w+$|(?:^|\/)tests?(?:[_-][^/]*)?\.\w+$|(?:Tests?|Spec)\.\w+$/;
