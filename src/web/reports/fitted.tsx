import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { say } from "../lib/prefs.js";
import { Scroller } from "../parts/scroller.js";

/** A drawing, shrunk to the page's width until its actual size is asked for. */
export function Fitted({ label, children }: { label: string; children: ComponentChildren }) {
  const [ruler, drawing] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const frame = useRef<HTMLDivElement>(null);
  const [{ room, width, height }, setSize] = useState({ room: 1, width: 1, height: 1 });
  const [isActual, setActual] = useState(false);
  useLayoutEffect(() => {
    const [across, drawn] = [ruler.current, drawing.current];
    if (!across || !drawn) return;
    const measure = () => setSize({ room: across.offsetWidth, width: drawn.offsetWidth, height: drawn.offsetHeight });
    const observer = new ResizeObserver(measure);
    for (const element of [across, drawn]) observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  // The top left corner of a wide drawing is mostly blank.
  useLayoutEffect(() => void frame.current?.scrollTo((width - room) / 2, 0), [isActual]);
  const isWide = width > room;
  const scale = isWide && !isActual ? room / width : 1;
  return (
    <div class={`diagram ${isWide && isActual ? "actual" : ""}`}>
      <div class="row" ref={ruler}>
        {isWide && (
          <button type="button" class="end" onClick={() => setActual(!isActual)}>
            {isActual ? say("Fit", "全体を表示") : say("Actual size", "実寸で表示")}
          </button>
        )}
      </div>
      <Scroller label={label} inner={frame}>
        <div
          class="fitted"
          style={{ width: `${Math.floor(width * scale)}px`, height: `${Math.ceil(height * scale)}px` }}
        >
          <div ref={drawing} style={{ transform: `scale(${scale})` }}>
            {children}
          </div>
        </div>
      </Scroller>
    </div>
  );
}
