import { posix } from "node:path";
import { cite } from "../../../repo/cite.js";
import type { Repo } from "../../../repo/repo.js";
import { fact } from "../facts.js";
import type { Ecosystem } from "./manifest.js";
import { inheritedXml, readXml, type Tag, tagsAt } from "./xml.js";

export const JVM_FRAMEWORKS =
  "spring-boot-starter-parent spring-boot-starter-web spring-boot-starter-webmvc spring-boot-starter-webflux spring-boot-starter-data-jpa spring-boot-starter-thymeleaf spring-webmvc quarkus-core quarkus-rest quarkus-resteasy* micronaut-runtime micronaut-http-server* ktor-server-core* dropwizard-core javalin vertx-web hibernate-core mybatis mybatis-spring-boot-starter";

const JAVA_VERSIONS = ["java.version", "maven.compiler.release", "maven.compiler.source"];
const MAX_PARENTS = 8;

const textAt = (tag: Tag, path: string) => tagsAt(tag, path)[0]?.text;

export const maven: Ecosystem = {
  name: "maven",
  path: /(?:^|\/)pom\.xml$/,
  frameworks: JVM_FRAMEWORKS,
  read(file, repo) {
    const own = readXml(file);
    const poms = withParents(own, file.path, repo);
    const all = (path: string) => poms.flatMap((pom) => tagsAt(pom, `project/${path}`));
    const properties = new Map(
      all("properties/*")
        .map(({ name, text }) => [name, text] as const)
        .reverse(),
    );
    const version = textAt(own, "project/version") ?? textAt(own, "project/parent/version");
    if (version) properties.set("project.version", version);
    const once = (text: string) =>
      text.replace(/\$\{([\w.-]{1,100})\}/g, (whole, name) => properties.get(name) ?? whole);
    const expand = (text: string) => once(once(text.slice(0, 200)).slice(0, 200));
    const managed = new Map(
      [...all("parent"), ...all("dependencyManagement/dependencies/dependency")]
        .map((tag) => [textAt(tag, "artifactId"), textAt(tag, "version")] as const)
        .reverse(),
    );
    // Spring Boot's parent gives every starter its own version.
    const boot = managed.get("spring-boot-starter-parent") ?? managed.get("spring-boot-dependencies");
    const java = JAVA_VERSIONS.flatMap((name) => tagsAt(own, `project/properties/${name}`))[0];
    return {
      // Only these are the project's own: a plugin's dependencies and managed versions are not.
      dependencies: [...tagsAt(own, "project/parent"), ...tagsAt(own, "project/dependencies/dependency")].flatMap(
        (tag) =>
          tagsAt(tag, "artifactId").flatMap(({ text: name, line }) => {
            const implied = textAt(tag, "groupId") === "org.springframework.boot" ? boot : undefined;
            return name
              ? { name, version: expand(textAt(tag, "version") ?? managed.get(name) ?? implied ?? ""), line }
              : [];
          }),
      ),
      facts: java ? [fact("runtime", "java", expand(java.text), cite(file, java.line))] : [],
    };
  },
};

/** The POM, then those of its parents that are in the repository. */
function withParents(pom: Tag, path: string, repo: Repo, depth = 0): Tag[] {
  const wanted = textAt(pom, "project/parent/artifactId");
  if (!wanted || depth === MAX_PARENTS) return [pom];
  const place = posix.join(posix.dirname(path), textAt(pom, "project/parent/relativePath") ?? "..");
  const above = place.endsWith(".xml") ? place : posix.join(place, "pom.xml");
  const parent = inheritedXml(repo.read(above));
  const isParent = parent && textAt(parent, "project/artifactId") === wanted;
  return isParent ? [pom, ...withParents(parent, above, repo, depth + 1)] : [pom];
}
