import { cite } from "../../../repo/cite.js";
import { fact } from "../facts.js";
import type { Contents, Ecosystem } from "./manifest.js";

export const go: Ecosystem = {
  name: "go",
  path: /(?:^|\/)go\.mod$/,
  frameworks:
    "github.com/gin-gonic/gin github.com/labstack/echo github.com/gofiber/fiber github.com/go-chi/chi github.com/gorilla/mux github.com/beego/beego github.com/zeromicro/go-zero github.com/99designs/gqlgen github.com/spf13/cobra entgo.io/ent github.com/jinzhu/gorm gorm.io/gorm google.golang.org/grpc",
  read(file) {
    const contents: Contents = { dependencies: [], facts: [] };
    let block: string | undefined;
    for (const [index, text] of file.lines.entries()) {
      const words = text.split("//", 1)[0]?.match(/[()]|[^\s()"]+/g) ?? [];
      const [verb, name, version] = block ? [block, ...words] : words;
      if (name === "(" || name === ")") block = name === "(" ? verb : undefined;
      else if (verb === "go" && name) contents.facts.push(fact("runtime", "go", name, cite(file, index + 1)));
      else if (verb === "require" && name && version && !/\/\/ ?indirect/.test(text)) {
        contents.dependencies.push({ name, version, line: index + 1 });
      }
    }
    return contents;
  },
};
