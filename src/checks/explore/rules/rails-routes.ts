import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import { type Constants, textsOf } from "../conventions/constants.js";
import { snakeCase } from "../conventions/inflect.js";
import { RouteList } from "../conventions/route-list.js";
import type { Found } from "../facts.js";
import { commandOf, constantOf, statementsIn } from "../ruby/calls.js";
import { type Body, Mapper, type RailsApp } from "../ruby/mapper.js";
import type { Survey } from "../survey.js";
import type { Parse } from "../syntax/parser.js";
import { callsIn, lastName, literalOf } from "../syntax/read.js";
import { nameOf, walk } from "../syntax/syntax.js";

const ROUTE_FILE = /(?<=^|\/)config\/routes(?:\/.{1,500})?\.rb$/;
const NONE: Constants = new Map();

export async function find(survey: Survey): Promise<Found> {
  const files = survey.files(ROUTE_FILE);
  if (files.length === 0) return { facts: [] };
  const parse = await survey.parser(files);
  const list = new RouteList();
  const blocks = files.flatMap((file) => routeBlocks(file, parse));
  const reached = new Set<SourceFile>();
  const reach = (bodies: Body[]) => bodies.filter(({ file }) => reached.add(file));

  for (const [root, own] of groupBy(blocks, ({ file }) => file.path.replace(ROUTE_FILE, ""))) {
    const app: RailsApp = {
      ...settingsOf(root, survey, parse),
      drawn: (name) =>
        reach(
          files
            .filter(({ path }) => path === `${root}config/routes/${name}.rb`)
            .map((file) => ({ file, script: parse(file) })),
        ),
      mounted: (name) => reach(blocks.filter(({ engine }) => engine === name)),
    };
    const mapper = new Mapper(app, list);
    for (const body of reach(own.filter(({ engine }) => !engine))) list.attempt(body.file, () => mapper.read(body));
  }
  for (const file of files.filter((one) => !reached.has(one))) {
    const route = callsIn(parse(file)).find(({ callee }) => /^(?:get|post|match|resources?)$/.test(nameOf(callee)));
    if (route) list.prefixes.push({ path: file.path, line: route.line });
    else if (!blocks.some((block) => block.file === file)) {
      // A block that the parser could not make out may hold any routes.
      const line = file.lines.findIndex((text) => /^[^#]{0,200}\.routes\.draw/i.test(text)) + 1;
      if (line > 0) list.foreign.push({ path: file.path, line });
    }
  }
  return list.found("Rails", survey.say);
}

/** Each `….routes.draw do … end` of a file, after the constants and helpers that the file declares. */
function routeBlocks(file: SourceFile, parse: Parse): (Body & { engine?: string })[] {
  const declared = parse(file)
    .flatMap(statementsIn)
    .filter(({ type }) => type === "declare");
  return callsIn(parse(file)).flatMap(({ callee, args: [block] }) => {
    if (callee.type !== "member" || block?.type !== "function") return [];
    const [, owner] = /^(.+)::routes::(?:draw|append|prepend)$/i.exec(constantOf(callee)) ?? [];
    if (!owner) return [];
    return { file, script: [...declared, block.body], engine: owner.endsWith("Engine") ? owner : undefined };
  });
}

function settingsOf(root: string, { repo }: Survey, parse: Parse): Omit<RailsApp, "drawn" | "mounted"> {
  const read = (path: string) => (repo.has(root + path) ? repo.read(root + path) : undefined);
  const nodesOf = (path: string, word: string) => {
    const file = read(path);
    return file?.text.includes(word) ? walk(parse(file)) : [];
  };
  const setting = (path: string, name: string) =>
    nodesOf(path, name).flatMap((node) =>
      node.type === "assign" && lastName(node.target) === name ? node.value : [],
    )[0];
  const gems = `${read("Gemfile.lock")?.text}\n${read("Gemfile")?.text}`;
  return {
    isApi: literalOf(setting("config/application.rb", "api_only")) === "true",
    hasPatch: !/^ {4}rails \(3\.|^gem ["']rails["'], ?["'][~>= ]{0,4}3\./m.test(gems),
    signOutVia: textsOf(setting("config/initializers/devise.rb", "sign_out_via")),
    deviseModules: (model) =>
      nodesOf(`app/models/${snakeCase(model).replace(/^::/, "").replaceAll("::", "/")}.rb`, "devise")
        .flatMap(
          (node) => (node.type === "call" && nameOf(node.callee) === "devise" && commandOf(node, NONE)?.args) || [],
        )
        .flatMap(textsOf),
  };
}
