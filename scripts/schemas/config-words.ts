import type { Words } from "../../src/checks/review/rule.js";

const USER_ONLY: Words = [
  " A project's config cannot set this: put it in ~/.animaworks/config.json.",
  "プロジェクトの設定では無視されます。~/.animaworks/config.json に書いてください。",
];

/** By each key's path, with `*` for a name or a place in a list. */
export const CONFIG_WORDS: Readonly<Record<string, Words>> = {
  version: ["The version of this format: 1.", "この形式のバージョン（1）。"],
  locale: ["The language of reports and prompts.", "レポートとプロンプトの言語。"],
  model: [
    "The model to call. Without one, only the rules run. The project must be trusted.",
    "呼び出すモデル。指定しなければルールだけが動きます。プロジェクトの信頼（trust）が必要です。",
  ],
  models: ["Models for other tiers.", "ティアごとのモデル。"],
  "models.strong": [
    "The model for roles of the strong tier, such as the aggregator. The default is `model`.",
    "集約役など、strong ティアのロールが使うモデル。既定は `model` です。",
  ],
  credential: ["Which of the user's credentials to use.", "使用する認証情報の名前。"],
  credentials: [`Endpoints and keys, by name.${USER_ONLY[0]}`, `名前ごとのエンドポイントとキー。${USER_ONLY[1]}`],
  "credentials.*.type": ["The kind of endpoint.", "エンドポイントの種類。"],
  "credentials.*.api_key": ["The key itself.", "API キー。"],
  "credentials.*.api_key_env": ["The environment variable that holds the key.", "API キーを持つ環境変数の名前。"],
  "credentials.*.base_url": ["The endpoint's URL.", "エンドポイントの URL。"],
  prices: ["Prices by model, in place of the built-in list.", "モデルごとの価格。組み込みの価格表より優先されます。"],
  "prices.*.input": ["Dollars per million input tokens.", "入力 100 万トークンあたりのドル。"],
  "prices.*.output": ["Dollars per million output tokens.", "出力 100 万トークンあたりのドル。"],
  mcp_servers: [
    `MCP servers whose tools animas may call.${USER_ONLY[0]}`,
    `アニマがツールを呼び出せる MCP サーバー。${USER_ONLY[1]}`,
  ],
  "mcp_servers.*.command": ["The program to start.", "起動するプログラム。"],
  "mcp_servers.*.args": ["The program's arguments.", "プログラムの引数。"],
  "mcp_servers.*.env": ["The program's environment variables.", "プログラムの環境変数。"],
  "mcp_servers.*.url": ["The address of a server that is running already.", "起動済みのサーバーの URL。"],
  "mcp_servers.*.headers": ["Headers to send to that address.", "その URL に送るヘッダー。"],
  "mcp_servers.*.roles": ["The roles that get its tools.", "このツールを使えるロール。"],
  "mcp_servers.*.animas": ["The animas that get its tools.", "このツールを使えるアニマ。"],
  "mcp_servers.*.read_only": ["Tools that need no approval.", "承認なしで呼び出せるツール。"],
  queue_url: [
    `The Redis or Valkey from which workers take the model calls.${USER_ONLY[0]}`,
    `ワーカーがモデル呼び出しを受け取る Redis または Valkey の URL。${USER_ONLY[1]}`,
  ],
  concurrency: [
    "Model calls in flight at once. The default is 8, or with a queue what its workers can take.",
    "モデルの同時呼び出し数。既定は 8 で、キューを使う場合はワーカーの処理能力に合わせます。",
  ],
  budget: [
    "Caps on spending. Raising one needs a trusted project.",
    "支出の上限。引き上げるには信頼（trust）が必要です。",
  ],
  "budget.usd": ["Dollars for one run. The default is 2.", "1 回の実行で使えるドル。既定は 2 です。"],
  "budget.tokens": [
    "Tokens for one run. The default is 2,000,000.",
    "1 回の実行で使えるトークン数。既定は 2,000,000 です。",
  ],
  "budget.daily_usd": [
    "Dollars that the daemon may spend in a day. The default is 5.",
    "デーモンが 1 日に使えるドル。既定は 5 です。",
  ],
  "budget.daily_tokens": [
    "Tokens that the daemon may spend in a day. The default is 5,000,000.",
    "デーモンが 1 日に使えるトークン数。既定は 5,000,000 です。",
  ],
  calls: ["Limits on each model call.", "モデル呼び出し 1 回ごとの制限。"],
  "calls.timeout_seconds": [
    "The time for one try. The default is 240.",
    "1 回の試行の制限時間（秒）。既定は 240 です。",
  ],
  "calls.max_output_tokens": ["The longest reply. The default is 8192.", "応答の最大トークン数。既定は 8192 です。"],
  "calls.context_tokens": [
    "The model's context, which input is split to fit.",
    "モデルのコンテキスト長。入力はこれに収まるよう分割されます。",
  ],
  on_save: [
    'What the daemon reviews with after a save. The default is "rules".',
    '保存後にデーモンが行うレビュー。既定は "rules" です。',
  ],
  silence_seconds: [
    "How long a run may log nothing before it is blocked. The default is 60.",
    "ログが途絶えた実行をブロックするまでの秒数。既定は 60 です。",
  ],
  gate: ["How many findings reject.", "差し戻しになる指摘の数。"],
  "gate.p0": [
    "This many P0 findings reject. The default is 1.",
    "P0 がこの件数に達すると差し戻します。既定は 1 です。",
  ],
  "gate.p1": [
    "This many P1 findings reject. The default is 2.",
    "P1 がこの件数に達すると差し戻します。既定は 2 です。",
  ],
  "gate.model_findings": [
    'With "advisory", a model\'s findings are listed but never reject.',
    '"advisory" にすると、モデルの指摘は表示されるだけで差し戻しの理由になりません。',
  ],
  rules: ['A severity for each rule that you name, or "off".', 'ルールごとの重大度、または "off"。'],
  requirements: [
    "Globs of the requirement documents, inside the project.",
    "要件文書の glob。プロジェクト内のパスに限ります。",
  ],
  animas: ["The org chart: each agent by its name.", "組織図。エージェントを名前ごとに書きます。"],
  "animas.*.supervisor": [
    "Another anima's name. null puts this one at the top.",
    "上司となるアニマの名前。null なら最上位です。",
  ],
  "animas.*.speciality": ["Free text, shown beside its name in prompts.", "専門分野。プロンプトで名前に添えられます。"],
  "animas.*.role": [
    "A role or a list of them. With none it is a generalist.",
    "ロール、またはそのリスト。指定しなければジェネラリストになります。",
  ],
  "animas.*.model": ["Its own model.", "このアニマが使うモデル。"],
  "animas.*.credential": ["Its own endpoint, by the name of a credential.", "このアニマが使う認証情報の名前。"],
  "animas.*.budget": ["Its own daily caps.", "このアニマの 1 日の上限。"],
  "animas.*.budget.daily_usd": ["Dollars that it may spend in a day.", "1 日に使えるドル。"],
  "animas.*.budget.daily_tokens": ["Tokens that it may spend in a day.", "1 日に使えるトークン数。"],
  "animas.*.heartbeat": [
    'How often the daemon wakes it, such as "90s", "2h" or "1d", or false. The default is "30m".',
    'デーモンが起こす間隔（"90s"、"2h"、"1d" など）、または false。既定は "30m" です。',
  ],
  "animas.*.cron": ["Work at set times.", "決まった時刻に行う仕事。"],
  "animas.*.cron.*.schedule": ['Five fields, such as "0 9 * * 1-5".', '5 つのフィールド（例: "0 9 * * 1-5"）。'],
  "animas.*.cron.*.timezone": [
    'Such as "Asia/Tokyo". The default is the machine\'s.',
    'タイムゾーン（例: "Asia/Tokyo"）。既定はマシンの設定です。',
  ],
  "animas.*.cron.*.task": ["A task to give the anima.", "アニマに渡すタスク。"],
  "animas.*.cron.*.run": ["A job to start, in place of a task.", "タスクの代わりに開始するジョブ。"],
};
