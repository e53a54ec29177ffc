import type { Evidence } from "../../reduce/shapes.js";

export function Quotes({ evidence }: { evidence: readonly Evidence[] }) {
  return (
    <>
      {evidence.map(({ path, line, quote }, i) => (
        <figure class="quote" key={i}>
          <figcaption>
            {path}:{line}
          </figcaption>
          <blockquote>{quote}</blockquote>
        </figure>
      ))}
    </>
  );
}
