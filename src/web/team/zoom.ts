import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const [MIN, MAX, STEP] = [0.1, 1.5, 1.25];
/** Below this, cards show only their names. Unless asked, a chart is not shrunk past the next. */
const [FAR, READABLE] = [0.65, 0.45];

export type Zoom = ReturnType<typeof useZoom>;

export function useZoom(frame: RefObject<HTMLElement | null>, width: number, height: number) {
  const [room, setRoom] = useState({ across: width, down: height });
  const [chosen, choose] = useState<number | "fit">();
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const measure = () => setRoom({ across: element.offsetWidth, down: element.offsetHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element, { box: "border-box" });
    measure();
    return () => observer.disconnect();
  }, [frame]);
  const fitting = Math.min(1, room.across / width, room.down / height);
  const byWidth = Math.max(READABLE, fitting, Math.min(FAR + 0.15, room.across / width));
  const scale = chosen === "fit" ? fitting : (chosen ?? byWidth);
  return {
    scale,
    isFar: scale < FAR,
    out: () => choose(Math.max(MIN, scale / STEP)),
    in: () => choose(Math.min(MAX, scale * STEP)),
    fit: () => choose("fit"),
  };
}
