// The document that models are scored on: the example's requirements, mended, and then given known faults.
import { readFileSync } from "node:fs";

export const STORIES = "docs/requirements/user-stories.md";

const criterion = (id, kind, given, when, then) =>
  `- [ ] **${id}** (${kind}):\n\n  \`\`\`gherkin\n  Given ${given}\n  When ${when}\n  Then ${then}\n  \`\`\`\n`;

const story = (id, title, persona, want, benefit) =>
  `#### ${id}: ${title}\n\n**Priority:** MVP\n\n**As a** ${persona}\n**I want to** ${want}\n**So that** ${benefit}\n\n##### Acceptance Criteria\n\n`;

const NFRS = `
## Non-Functional Requirements

- NFR-001: Passwords are stored as bcrypt hashes, and 5 failed sign-ins in a row lock an account for 15 minutes.
- NFR-002: A page responds within 500 ms for 95% of requests at 100 concurrent users.
- NFR-003: Every page meets WCAG 2.2 level AA accessibility.
- NFR-004: A delivery address has a retention of 2 years from dispatch, and is then erased.
- NFR-005: Card numbers are entered on the payment provider's page and never reach the shop's servers.
`;

/** [from, to]: each takes out a fault that the example has on purpose. */
const MENDS = [
  ["I can quickly tell", "I can tell"],
  ["an appropriate message", '"Your card was declined"'],
  ["an email soon", "an email within 5 minutes"],
  ["**AC-006-2** (failure)", "**AC-006-3** (failure)"],
  ["15-minute cancellation", "30-minute cancellation"],
  ["**AC-004-3** (alternative)", "**AC-004-3** (failure)"],
  ["I see the status, the books and the delivery address of that order", 'I see "Sign in to see your orders"'],
  [
    "- [ ] **AC-003-5**",
    `\n${story("US-008", "Have an order delivered", "P-002 (Customer)", "give a delivery address", "my books reach my home")}- [ ] **AC-003-5**`,
  ],
  [
    "- [ ] **AC-003-8**",
    `\n${story("US-009", "Pay for an order", "P-002 (Customer)", "pay by card", "the shop sends my books")}- [ ] **AC-003-8**`,
  ],
  ...[5, 6, 7].map((n) => [`**AC-003-${n}**`, `**AC-008-${n - 4}**`]),
  ...[8, 9, 10, 11].map((n) => [`**AC-003-${n}**`, `**AC-009-${n - 7}**`]),
];

/**
 * `edit` is [from, to]. `at` names the places that a finding may cite, the place at fault first: a criterion by its id,
 * or any other line by words in it.
 */
const SEEDS = [
  {
    name: "two-cancellation-periods",
    edit: ["30-minute cancellation", "15-minute cancellation"],
    at: ["AC-006-1", "AC-005-1", "AC-005-2"],
  },
  {
    name: "delivers-a-non-goal",
    edit: [
      "\n#### US-002",
      `${criterion("AC-001-4", "alternative", '"Tide Tables" has an e-book edition', "I choose that edition", "I can buy and download it")}\n#### US-002`,
    ],
    at: ["AC-001-4", "- E-books and audiobooks"],
  },
  {
    name: "same-story-twice",
    edit: [
      "### Epic-003",
      `${story("US-010", "Withdraw a purchase", "P-002 (Customer)", "call off a purchase made in error", "I get my money back")}${criterion("AC-010-1", "normal", "I bought books 10 minutes ago", "I call off the purchase", "it is marked Cancelled and my card gets the whole sum back")}${criterion("AC-010-2", "failure", "I bought books 2 hours ago", "I call off the purchase", 'I see "This order can no longer be cancelled"')}\n### Epic-003`,
    ],
    at: ["call off a purchase made", "US-010:", "AC-010-1", "AC-010-2", "US-005:", "cancel an order that I placed"],
  },
  {
    name: "address-shown-to-anyone",
    edit: ['I see "Sign in to see your orders"', "I see the status, the books and the delivery address of that order"],
    at: ["AC-004-3"],
  },
  {
    name: "password-sent-by-email",
    edit: [
      "\n### Epic-002",
      `${criterion("AC-002-3", "alternative", "I have forgotten my password", "I enter my email address", "I get an email that shows my current password")}\n### Epic-002`,
    ],
    at: ["AC-002-3", "NFR-001"],
  },
  {
    name: "order-that-nothing-defines",
    edit: ["my review appears first on the page for that book", "the reviews of that book are ordered by merit"],
    at: ["AC-007-1"],
  },
  {
    name: "criterion-that-cannot-fail",
    edit: ["the basket lists only the other one", "the basket holds at most two different books"],
    at: ["AC-003-2"],
  },
  {
    name: "period-with-no-start",
    edit: ["a retention of 2 years from dispatch,", "a retention of 2 years,"],
    at: ["NFR-004"],
  },
  {
    name: "two-needs-in-one-story",
    edit: ["catalogue by title or author\n", "catalogue by title or author while I book a seat at a reading\n"],
    at: ["book a seat", "US-001:"],
  },
  {
    name: "subtotals-with-no-rule",
    edit: ["my subtotal is exactly $35.00", "my subtotal is $50.00 or more"],
    at: ["AC-008-2", "AC-008-1"],
  },
  {
    name: "vague-word",
    rule: "vague-word",
    edit: ['"Your card was declined"', "an appropriate message"],
    at: ["AC-009-2"],
  },
  { name: "repeated-id", rule: "repeated-id", edit: ["**AC-006-3**", "**AC-006-2**"], at: ["AC-006-2"] },
  {
    name: "dangling-reference",
    rule: "dangling-reference",
    edit: ["**Priority:** Next\n", "**Priority:** Next\n**Depends On:** US-042\n"],
    at: ["US-042"],
  },
];

export function cleanDocument() {
  const example = readFileSync(new URL(`../../examples/bookshop/${STORIES}`, import.meta.url), "utf8");
  return MENDS.reduce(edited, example.replaceAll("\r\n", "\n")) + NFRS;
}

/** The text, and each fault with the lines that count as finding it. */
export function seededDocument() {
  const text = SEEDS.map((seed) => seed.edit).reduce(edited, cleanDocument());
  const lines = text.split("\n");
  const faults = SEEDS.map(({ name, rule, at }) => ({
    name,
    rule,
    lines: at.flatMap((place) => linesOf(place, lines)),
  }));
  return { text, faults };
}

function edited(text, [from, to]) {
  const parts = text.split(from);
  if (parts.length !== 2) throw stale(from);
  return parts.join(to);
}

function linesOf(place, lines) {
  const found = lines.flatMap((line, start) => {
    if (!place.startsWith("AC-")) return line.includes(place) ? start + 1 : [];
    if (!line.includes(`**${place}**`)) return [];
    const end = lines.findIndex((it, i) => i > start && it.startsWith("  Then "));
    return Array.from({ length: end - start + 1 }, (_, i) => start + 1 + i);
  });
  if (found.length === 0) throw stale(place);
  return found;
}

function stale(words) {
  return new Error(
    `The example's ${STORIES} no longer holds ${JSON.stringify(words)} once. Update bench/eval/seeds.mjs.`,
  );
}
