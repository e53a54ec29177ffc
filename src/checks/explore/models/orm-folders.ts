import { folderOf } from "../../../repo/paths.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";

const ROOT = { folder: "", ecosystem: "" };

/** For each ORM that a rule reads: the files that may declare its models, and the words that all stand in one that does. */
const MODELS: [path: RegExp, sign: RegExp, also?: RegExp][] = [
  [/\.prisma$/, /^[ \t]{0,20}model\s/m],
  [SCRIPT, /["']typeorm["']/, /@Entity\b|new EntitySchema/],
  [SCRIPT, /["']drizzle-orm\/\w{1,20}-core["']/, /[tT]able(?:Creator)?\(/],
  [SCRIPT, /["'](?:@nestjs\/)?mongoose["']/, /\bSchema\s?[(<]/],
  [
    /\.py$/,
    /__tablename__|\bmapped_column\(|\bdeclarative_base\(|\bDeclarativeBase\b|\btable\s?=\s?True|\((?:db|models)\.Model\)/,
  ],
  [/\.go$/, /\bgorm\.Model\b|\bgorm:"/],
  [/\.java$/, /\b(?:javax|jakarta)\.persistence\b/, /@Entity\b/],
  [/\.rb$/, /< (?:ApplicationRecord|ActiveRecord::Base)\b/],
  [/\.php$/, /Illuminate\\(?:Database\\Eloquent\\Model|Foundation\\Auth\\User)\b/],
];

/**
 * Tells whether an ORM declares the models of the workspace that a path lies in: of that one, of one above or below it,
 * or of another in its language, since a monorepo often keeps its schema and its migrations apart.
 * A dependency alone would not do: many projects run plain SQL through an ORM's connection.
 */
export function coveredByOrm(survey: Survey): (path: string) => boolean {
  const workspaces = survey.manifests
    .map(({ file, ecosystem }) => ({ folder: folderOf(file.path), ecosystem }))
    .sort((a, b) => b.folder.length - a.folder.length);
  const workspaceOf = (path: string) => workspaces.find(({ folder }) => path.startsWith(folder)) ?? ROOT;
  const models = MODELS.flatMap(([path, sign, also]) =>
    survey.files(path, sign).filter(({ text }) => also?.test(text) ?? true),
  );
  const owners = [...new Set(models.map(({ path }) => workspaceOf(path)))];
  return (path) => {
    const own = workspaceOf(path);
    return owners.some(
      ({ folder, ecosystem }) =>
        ecosystem === own.ecosystem || folder.startsWith(own.folder) || own.folder.startsWith(folder),
    );
  };
}
