import { posix } from "node:path";
import { cite, type SourceFile } from "../../../repo/cite.js";
import type { Repo } from "../../../repo/repo.js";
import { fact } from "../facts.js";
import { jsonEntries } from "./json.js";
import type { Contents, Ecosystem } from "./manifest.js";
import { attributeOf, inheritedXml, readXml, type Tag, tagsAt } from "./xml.js";

export const dotnet: Ecosystem = {
  name: "dotnet",
  path: /\.(?:cs|fs|vb)proj$|(?:^|\/)(?:Directory\.Build\.props|global\.json|packages\.config)$/,
  frameworks:
    "microsoft.net.sdk.web microsoft.net.sdk.blazorwebassembly microsoft.aspnetcore.app microsoft.aspnet.mvc microsoft.aspnet.webapi microsoft.entityframeworkcore microsoft.entityframeworkcore.sqlserver microsoft.entityframeworkcore.sqlite npgsql.entityframeworkcore.postgresql entityframework dapper microsoft.maui.controls avalonia",
  read: (file, repo) => (file.path.endsWith(".json") ? readSdk(file) : readProject(file, repo)),
};

function readSdk(file: SourceFile): Contents {
  // Translations are often kept under this name too.
  const pins = file.text.includes('"sdk"') ? jsonEntries(file)("sdk").filter(({ name }) => name === "version") : [];
  return {
    dependencies: [],
    facts: pins.map(({ value, line }) => fact("runtime", "dotnet-sdk", value, cite(file, line))),
  };
}

function readProject(file: SourceFile, repo: Repo): Contents {
  const own = readXml(file);
  const shared = ["Directory.Build.props", "Directory.Packages.props"].flatMap(
    (name) => inheritedXml(nearest(repo, posix.dirname(file.path), name)) ?? [],
  );
  const all = (path: string) => [...shared, own].flatMap((root) => tagsAt(root, `Project/${path}`));
  const properties = new Map(all("PropertyGroup/*").map(({ name, text }) => [name, text]));
  const expand = (text: string) =>
    text.slice(0, 200).replace(/\$\((\w{1,100})\)/g, (whole, name) => properties.get(name) ?? whole);
  const nameOf = (tag: Tag) => attributeOf(tag, "Include") ?? attributeOf(tag, "id") ?? attributeOf(tag, "Sdk") ?? "";
  const versionOf = (tag: Tag) =>
    attributeOf(tag, "VersionOverride") ?? attributeOf(tag, "Version") ?? tagsAt(tag, "Version")[0]?.text;
  const central = new Map(all("ItemGroup/PackageVersion").map((tag) => [nameOf(tag).toLowerCase(), versionOf(tag)]));
  const used = [
    "Project",
    "Project/ItemGroup/PackageReference",
    "Project/ItemGroup/FrameworkReference",
    "packages/package",
  ];
  return {
    dependencies: used
      .flatMap((path) => tagsAt(own, path))
      .map((tag) => ({
        name: nameOf(tag),
        version: expand(versionOf(tag) ?? central.get(nameOf(tag).toLowerCase()) ?? ""),
        line: tag.line,
      }))
      .filter(({ name }) => name !== "" && name !== "Microsoft.NET.Sdk"),
    facts: tagsAt(own, "Project/PropertyGroup/*")
      .filter(({ name, text }) => /^TargetFramework(?:s|Version)?$/.test(name) && text !== "")
      .map(({ text, line }) => fact("runtime", "dotnet", expand(text).replaceAll(";", ", "), cite(file, line))),
  };
}

function nearest(repo: Repo, folder: string, name: string): SourceFile | undefined {
  return (
    repo.read(posix.join(folder, name)) ?? (folder === "." ? undefined : nearest(repo, posix.dirname(folder), name))
  );
}
