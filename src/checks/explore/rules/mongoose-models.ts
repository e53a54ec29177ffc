import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import { type Entity, entityFacts } from "../entities.js";
import type { Found } from "../facts.js";
import { type Code, isA, part } from "../follow/code.js";
import { Follower } from "../follow/follower.js";
import { allIn } from "../follow/scan.js";
import { scriptsUsing } from "../js/users.js";
import { SchemaReader } from "../models/mongoose-schema.js";
import { targetOf, typeWord } from "../models/options.js";
import type { Survey } from "../survey.js";
import { callsIn, decoratorOf, lastName, optionOf } from "../syntax/read.js";
import { type Call, type Class, nameOf } from "../syntax/syntax.js";

const HINT = /\b(?:model|discriminator)\s{0,9}[(<]|MongooseModule\.forFeature|@Schema\(/;

export async function find(survey: Survey): Promise<Found> {
  const files = scriptsUsing(survey, ["mongoose", "@nestjs/mongoose"], HINT).filter(({ text }) =>
    /mongoose|Schema\b/i.test(text),
  );
  if (files.length === 0) return { facts: [] };
  const follower = await Follower.of(survey, files);
  const entities: Entity[] = [];
  const classes: Code<Class>[] = [];
  let isRegistered = false;

  function add(name: string | undefined, schema: Code | undefined, evidence: Evidence): void {
    if (!name) return;
    const { fields, relations } = new SchemaReader(follower).readSchema(schema);
    entities.push({ name, evidence, fields, relations });
  }

  function register(call: Code<Call>): void {
    for (const feature of follower.items(follower.argument(call, 0))) {
      const given = follower.entries(feature);
      const name = given.get("name");
      const schema = follower.get(feature, "schema");
      const source = isA(schema, "call") ? follower.argument(schema, 0) : undefined;
      const named = name && isA(name, "member") ? follower.follow(part(name, name.node.object)) : undefined;
      const type = [source, named].find((code) => isA(code, "class"));
      if (!name) continue;
      isRegistered = true;
      add(
        targetOf(follower, name),
        type ?? schema,
        isA(type, "class") ? cite(type.file, type.node.line) : follower.cite(name, call.node.line),
      );
    }
  }

  follower.each(files, (script) => {
    for (const code of allIn(script)) {
      if (isA(code, "class") && decoratorOf(code.node, "Schema")) classes.push(code);
      if (!isA(code, "call")) continue;
      if (/^MongooseModule\.forFeature(?:Async)?$/.test(nameOf(code.node.callee))) register(code);
      const [name, schema] = code.node.args;
      // With one argument, `model` only looks a model up.
      if (!name || !schema || !/^(?:model|discriminator)$/.test(lastName(code.node))) continue;
      const isOwn = isA(part(code, name), "name") && follower.text(part(code, name)) === undefined;
      if (!isOwn && schema.type !== "text")
        add(targetOf(follower, part(code, name)), part(code, schema), cite(code.file, code.node.line));
    }
  });

  // Where no module is seen to register any, a class is a model if a schema is made from it and no other class embeds it.
  if (!isRegistered) {
    const annotations = classes.flatMap(({ node }) =>
      node.members
        .filter((member) => !callsIn(member.decorators ?? []).some((call) => optionOf(call, "ref")))
        .map(({ annotation }) => typeWord(annotation).replace("[]", "")),
    );
    follower.each([...new Set(classes.map(({ file }) => file))], ({ file }) => {
      for (const type of classes.filter((one) => one.file === file)) {
        const { name, line } = type.node;
        const isKnown = entities.some((entity) => entity.name === name);
        if (!isKnown && file.text.includes(`createForClass(${name})`) && !annotations.includes(name))
          add(name, type, cite(file, line));
      }
    });
  }
  return { facts: entityFacts(entities, survey.say) };
}
