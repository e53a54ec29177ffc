import { type Found, fact } from "../facts.js";
import { QUEUES } from "../known/services.js";
import { namedIn } from "../known.js";
import { matchesIn } from "../lines.js";
import type { Survey } from "../survey.js";

const SCRIPTS = /\.[cm]?[jt]s$/;

/** Where code names a queue or a topic: the files, the systems that must be declared (if any), and the name. */
const NAMED: [path: RegExp, systems: string[], name: RegExp][] = [
  [
    SCRIPTS,
    ["BullMQ", "Bull", "Bee-Queue"],
    /(?:new (?:Queue|Bull)(?:<[^>(]{1,80}>)?|@Processor|@InjectQueue)\(["'`]([\w .:-]{1,80})["'`]/,
  ],
  [SCRIPTS, ["RabbitMQ"], /\.(?:assertQueue|sendToQueue)\(["'`]([\w.:-]{1,80})["'`]/],
  [SCRIPTS, ["Kafka"], /\btopic: ?["'`]([\w.-]{1,80})["'`]/],
  [
    /\.py$/,
    ["Celery", "RQ", "RabbitMQ", "Dramatiq"],
    /\b(?:queue(?:_name)?=|Queue\(|queue_declare\()["']([\w.:-]{1,80})["']/,
  ],
  [
    /\.(?:java|kt)$/,
    [],
    /@(?:Kafka|Rabbit|Jms|Sqs)Listener\((?:[^()]{0,200}?(?:topics|queues|destination) ?= ?)?[{[]?"([\w.:-]{1,80})"/,
  ],
  [/\.rb$/, [], /\b(?:queue_as|sidekiq_options queue:) [:"'](\w{1,80})/],
  [/\.php$/, [], /->onQueue\(["']([\w.:-]{1,80})["']/],
];

export function find(survey: Survey): Found {
  const { say } = survey;
  const systems = namedIn(survey, QUEUES);
  const named = NAMED.filter(([, needed]) => needed.length === 0 || systems.some(({ name }) => needed.includes(name)))
    .flatMap(([path, , pattern]) => [...matchesIn(survey.files(path, pattern), pattern)])
    .map(({ name, evidence }) =>
      fact("queue", name, say("a queue or topic named in the code", "コード内のキューまたはトピック"), evidence),
    );
  const jobs = [...matchesIn(survey.files(/(?:^|\/)Jobs\/.*\.php$/), /\bimplements ShouldQueue\b/)].map(
    ({ evidence }) => fact("queue", "Laravel queues", say("queued jobs", "キューで実行するジョブ"), evidence),
  );
  const declared = say("declared as a dependency", "依存関係として宣言");
  return {
    facts: [...systems.map(({ name, evidence }) => fact("queue", name, declared, evidence)), ...jobs, ...named],
  };
}
