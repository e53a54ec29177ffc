// Seeded projects of user stories, laid out as each tool writes them.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { seeded } from "../review/seeded.mjs";

const EXAMPLE = fileURLToPath(new URL("../../examples/bookshop", import.meta.url));
const words = (text) => text.split(", ");

const ROLES = words("customer, packer, shop manager, visitor, accountant, supplier");
const VERBS = words("view, export, archive, approve, rename, share, print, schedule, restore, compare, upload, assign");
const THINGS = words(
  "order, invoice, review, basket, voucher, parcel, refund, reading list, stock count, price list, gift card, " +
    "delivery note, author page, purchase order, sales report, newsletter, reservation, shelf label, receipt, event",
);
const GAINS = words(
  "I can answer a caller without leaving the till, the books balance at the end of the month, " +
    "nobody has to type it in twice, my colleagues see the same figures as I do, I can find it again next season",
);
const STATES = words("locked, empty, older than 90 days, owned by another account, already sent");

/** Three criteria each: a normal case, a failure and a limit. About one story in five has a fault. */
function storiesOf(count) {
  const { pick, chance } = seeded(11);
  return Array.from({ length: count }, (_, i) => {
    const [verb, thing] = [VERBS[i % VERBS.length], THINGS[Math.floor(i / 5) % THINGS.length]];
    const [state, most] = [pick(STATES), pick([10, 20, 50])];
    const outcome = chance(0.2)
      ? pick(["the page responds quickly", "an appropriate message is shown", "the result is TBD"])
      : `the history of the ${thing} shows "${verb}" with my name and the time`;
    return {
      title: `${verb[0].toUpperCase()}${verb.slice(1)} the ${thing}`,
      role: pick(ROLES),
      wish: `${verb} the ${thing} from its own page`,
      gain: pick(GAINS),
      criteria: [
        [`a saved ${thing} with ${pick([2, 3, 7])} lines`, `I ${verb} the ${thing}`, outcome],
        [`the ${thing} is ${state}`, `I try to ${verb} it`, `I see the error "Cannot ${verb}: ${state}"`],
        [`${most + 1} are selected`, `I ${verb} each ${thing} at once`, `the first ${most} are done, and 1 is listed`],
      ],
    };
  });
}

const lines = (items, line) => items.map(line).join("\n");
const telling = ({ role, wish, gain }) => `As a ${role}, I want to ${wish}, so that ${gain}.`;
const NFRS = [
  "Every page requires login, and passwords are stored as bcrypt hashes.",
  "A page responds within 500 ms for 95% of requests at 100 concurrent users.",
  "Every page meets WCAG 2.2 level AA accessibility.",
];

function own(stories) {
  const story = (it, i) => {
    const id = String(i + 1).padStart(3, "0");
    const criterion = ([given, when, then], n) =>
      `- [ ] **AC-${id}-${n + 1}** (${["normal", "failure", "boundary"][n]}):\n\n  \`\`\`gherkin\n  Given ${given}\n  When ${when}\n  Then ${then}\n  \`\`\``;
    const epic = i % 10 === 0 ? `### Epic-${String(i / 10 + 1).padStart(3, "0")}: Part ${i / 10 + 1}\n\n` : "";
    return `${epic}#### US-${id}: ${it.title}\n\n**Priority:** MVP\n\n**As a** ${it.role}\n**I want to** ${it.wish}\n**So that** ${it.gain}\n\n##### Acceptance Criteria\n\n${lines(it.criteria, criterion)}\n`;
  };
  const nfrs = lines(NFRS, (text, i) => `- NFR-00${i + 1}: ${text}`);
  return `# Requirements: Shop\n\n## User Stories\n\n${lines(stories, story)}\n## Non-Functional Requirements\n\n${nfrs}\n`;
}

function specKit(stories) {
  const scenario = ([given, when, then], n) => `${n + 1}. **Given** ${given}, **When** ${when}, **Then** ${then}.`;
  const story = (it, i) =>
    `### User Story ${i + 1} - ${it.title} (Priority: P${i + 1})\n\n${telling(it)}\n\n**Why this priority**: Staff ask for it every week.\n\n**Independent Test**: Open the page and ${it.wish}.\n\n**Acceptance Scenarios**:\n\n${lines(it.criteria, scenario)}\n\n---\n`;
  const needs = lines(stories, (it, i) => `- **FR-00${i + 1}**: System MUST let a ${it.role} ${it.wish}.`);
  const measures = lines(NFRS, (text, i) => `- **SC-00${i + 1}**: ${text}`);
  return `# Feature Specification: ${stories[0].title}\n\n**Status**: Draft\n\n## User Scenarios & Testing\n\n${lines(stories, story)}\n## Requirements\n\n### Functional Requirements\n\n${needs}\n\n## Success Criteria\n\n${measures}\n`;
}

function kiro(stories) {
  const criterion = ([given, when, then], n) =>
    `${n + 1}. WHEN ${given} AND ${when} THEN the system SHALL ensure ${then}`;
  const story = (it, i) =>
    `### Requirement ${i + 1}\n\n**User Story:** ${telling(it)}\n\n#### Acceptance Criteria\n\n${lines(it.criteria, criterion)}\n`;
  return `# Requirements Document\n\n## Introduction\n\nWhat the shop's staff need.\n\n## Requirements\n\n${lines(stories, story)}`;
}

const inFiles = (size, pathOf, textOf) => (stories) =>
  Array.from({ length: Math.ceil(stories.length / size) }, (_, i) => [
    pathOf(String(i + 1).padStart(3, "0")),
    textOf(stories.slice(i * size, (i + 1) * size)),
  ]);

export const LAYOUTS = {
  AnimaWorks: (stories) => [["docs/requirements/user-stories.md", own(stories)]],
  "spec-kit": inFiles(5, (n) => `specs/${n}-feature/spec.md`, specKit),
  Kiro: inFiles(10, (n) => `.kiro/specs/feature-${n}/requirements.md`, kiro),
};

/** With `code`, the example app's Express, Prisma and Next.js sources lie beside the stories. */
export function writeProject(root, layout, { stories = 100, code = false } = {}) {
  if (code) cpSync(EXAMPLE, root, { recursive: true, filter: (path) => !/[\\/](?:\.work|docs)$/.test(path) });
  for (const [path, text] of LAYOUTS[layout](storiesOf(stories))) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}
