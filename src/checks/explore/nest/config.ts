import { defaultOf } from "../js/defaults.js";
import { flatten, property, standIn, UNSET } from "../js/values.js";
import type { Tracer } from "../trace/tracer.js";
import { bag, FOREIGN, force, is, lazy, member, native, type Site, UNKNOWN, type Value } from "../trace/values.js";

/** Stands in for `@nestjs/config`, as far as a prefix or a version may come from it. */
export class NestConfig {
  /** What the files under `load` return. */
  readonly #loaded: Value[] = [];
  readonly #namespaces = new Map<Value, string>();
  readonly #schemas: Value[] = [];

  readonly #get = native(([key, fallback]) => {
    const name = force(key);
    if (typeof name !== "string") return UNKNOWN;
    const found = this.#loaded
      .map((root) => force(name.split(".").reduce((object, part) => member(object, part), root)))
      .filter((one) => one !== undefined);
    if (found.length > 0) return found.find((one) => !is(one, "unknown")) ?? UNKNOWN;
    if (!this.usesDefaults) return UNKNOWN;
    const declared = this.#schemas
      .map((schema) => property(defaultOf(schema), name))
      .find((one) => typeof one === "string");
    // The second argument may be `{ infer: true }`.
    return declared ?? (is(force(fallback), "bag") ? undefined : fallback) ?? UNSET;
  });

  readonly service = standIn({ get: this.#get, getOrThrow: this.#get }, UNKNOWN, (): Value => this.service);

  readonly #load = native(([options], site) => {
    for (const factory of flatten([property(options, "load") ?? []])) this.#add(factory, site);
    this.#schemas.push(property(options, "validationSchema"));
    return FOREIGN;
  });

  readonly #forFeature = native(([factory], site) => {
    this.#add(force(factory), site);
    return FOREIGN;
  });

  readonly #registerAs = native(([name, factory], site) => {
    const values = lazy(() => this.tracer().call(factory, [], site));
    const registered = standIn({ KEY: values }, FOREIGN, () => values);
    const namespace = force(name);
    if (typeof namespace === "string") this.#namespaces.set(registered, namespace);
    return registered;
  });

  readonly package = standIn(
    {
      ConfigService: this.service,
      ConfigModule: standIn({ forRoot: this.#load, forFeature: this.#forFeature }, FOREIGN),
      registerAs: this.#registerAs,
    },
    FOREIGN,
  );

  constructor(
    readonly tracer: () => Tracer,
    readonly usesDefaults: boolean,
  ) {}

  #add(factory: Value, site: Site): void {
    const values = lazy(() => this.tracer().call(factory, [], site));
    const namespace = this.#namespaces.get(factory);
    this.#loaded.push(namespace === undefined ? values : bag([[namespace, values]]));
  }
}
