import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { type Found, fact } from "../facts.js";
import { CLIENTS, ENGINES, IMAGES } from "../known/services.js";
import { namedIn, nameIn } from "../known.js";
import { COMPOSE, matchesIn } from "../lines.js";
import { prismaBlocks } from "../prisma.js";
import type { Survey } from "../survey.js";

/** Where Django, Rails, Laravel and Spring name their database. */
const SETTINGS: [path: RegExp, engine: RegExp][] = [
  [/(?:^|\/)settings(?:\/\w+)?\.py$/, /django\.(?:contrib\.gis\.)?db\.backends\.(\w+)/],
  [/(?:^|\/)config\/database\.yml$/, /\badapter: {1,9}(\w+)/],
  [/(?:^|\/)config\/database\.php$/, /'DB_CONNECTION', ?'(\w+)'/],
  [/(?:^|\/)application[\w-]*\.(?:properties|ya?ml)$/, /\bjdbc:(\w+)/],
];

export function find(survey: Survey): Found {
  const { say } = survey;
  const service = (name: string | undefined, how: string, evidence: Evidence) =>
    name ? fact("service", name, how, evidence) : [];
  const stores = prismaBlocks(survey)
    .filter(({ type }) => type === "datasource")
    .flatMap(({ file, rows }) =>
      rows.flatMap(({ text, line }) => {
        const name = nameIn(ENGINES, /^provider\s*=\s*"(\w+)"/.exec(text)?.[1] ?? "");
        return service(name, say("Prisma datasource", "Prisma のデータソース"), cite(file, line));
      }),
    );
  const configured = SETTINGS.flatMap(([path, engine]) => [...matchesIn(survey.files(path), engine)]).flatMap(
    ({ name, evidence }) =>
      service(nameIn(ENGINES, name), say("named in the settings", "設定ファイルで指定"), evidence),
  );
  const clients = namedIn(survey, CLIENTS).flatMap(({ name, evidence }) =>
    service(name, say("a client is declared as a dependency", "クライアントを依存関係として宣言"), evidence),
  );
  const images = [...matchesIn(survey.files(COMPOSE), /\bimage: {1,9}["']?([\w./-]{1,200})[\w.:-]{0,60}/)].flatMap(
    ({ name, evidence }) => {
      const known = name
        .split("/")
        .reverse()
        .slice(0, name.includes("mssql/") ? 2 : 1)
        .map((part) => nameIn(IMAGES, part));
      return service(known.find(Boolean), say("run by Docker Compose", "Docker Compose で起動"), evidence);
    },
  );
  return { facts: [...stores, ...configured, ...clients, ...images] };
}
