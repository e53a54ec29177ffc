import { OWN_FORMAT } from "../../../spec/format.js";
import { hazardRule } from "./hazard.js";

export const inaccessible = hazardRule(
  {
    name: "inaccessible",
    severity: "P1",
    blocksIn: [OWN_FORMAT],
    why: [
      "A requirement that breaks WCAG level A shuts some people out altogether.",
      "WCAG レベル A に反する要件は、一部の人をまったく利用できなくします。",
    ],
    fix: ["Require a second way to perceive or do it.", "別の方法でも知覚・操作できるようにしてください。"],
    example: {
      bad: "- FR-1: Overdue loans shall be marked by colour alone.",
      good: '- FR-1: Overdue loans shall be marked in red, with the word "Overdue".',
    },
  },
  [
    {
      clue: /(?:only|solely) .{0,20}colou?r|colou?r (?:alone|only)|色(?:のみ|だけ)/i,
      pattern:
        /\b(?:indicated|shown|marked|conveyed|distinguished|signall?ed) (?:(?:only|solely) (?:by|with|through|using) (?:\w{1,8} )?colou?r|(?:by|with|through|using) (?:\w{1,8} )?colou?r (?:alone|only))\b|色(?:のみ|だけ)で(?:表示|区別|示|表現)/i,
      fault: ["gives information by colour alone (WCAG 1.4.1)", "色だけで情報を伝えます（WCAG 1.4.1）"],
      fix: ["Require a word or an icon beside the colour.", "色に加えて文言かアイコンも示すよう書き換えてください。"],
    },
    {
      clue: /only .{0,12}mouse|mouse (?:only|alone)|マウス/i,
      pattern:
        /\b(?:operated|operable|usable|used|available|reachable|done|possible) (?:only (?:by|with|via|using) (?:the |a )?mouse|(?:by|with|via|using) (?:the |a )?mouse (?:only|alone))\b|マウス(?:操作)?(?:のみ|だけ)で(?:操作する|行う)|マウスでのみ/i,
      fault: ["leaves no way to use it by keyboard (WCAG 2.1.1)", "キーボードでの操作手段を残しません（WCAG 2.1.1）"],
      fix: ["Require that it also works by keyboard.", "キーボードでも操作できるよう書き換えてください。"],
    },
  ],
);
