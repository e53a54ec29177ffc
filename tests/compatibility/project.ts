import { nothingFound } from "../support/server.js";

export const STORIES = "docs/requirements/notes.md";

/** The project on which a fixture is written. */
export const FILES = {
  "config.json": `${JSON.stringify(
    {
      version: 1,
      concurrency: 1,
      gate: { p0: 1, p1: 1 },
      rules: { "no-priority": "off" },
      animas: {
        lead: { speciality: "Product lead", role: "organizer" },
        quinn: { supervisor: "lead", speciality: "Wording", role: ["reviewer:quality", "reviewer:legal"] },
        theo: { supervisor: "lead", speciality: "The stack", role: "explorer:tech" },
      },
    },
    null,
    2,
  )}\n`,
  "agents/reviewer-legal.yaml": `version: 1
name: reviewer:legal
kind: reviewer
prompt: Find promises that the shop cannot keep.
rules:
  - { name: guarantee, words: [guaranteed], severity: P1, message: This is a legal promise. }
  - { name: forever, words: [forever], severity: P1, message: Nothing is kept forever. }
`,
  "package.json": '{ "name": "notes", "dependencies": { "express": "^5.0.0" } }\n',
  [STORIES]: `# Requirements: Notes

## User Stories

### US-001: Save a note

As a writer, I want to save a note, so that it is kept forever.

#### Acceptance Criteria

- **AC-001-1** (normal): Given a note of 10 words, When I save it, Then my list quickly shows the note.

### US-002: Delete a note

As a writer, I want to delete a note, so that privacy is guaranteed.

#### Acceptance Criteria

- **AC-002-1** (normal): Given a saved note, When I delete it, Then my list no longer shows the note.
`,
};

const QUESTION = {
  question: "Who may read a shared note?",
  why: "It sets the access.",
  options: ["Anyone", "Members"],
};

/** Asks one question, proposes two changes to the plan, and otherwise finds nothing. */
export async function scriptedModel({ schema }) {
  const own = {
    interviewer_reply: { summary: "Sharing is new.", questions: [QUESTION] },
    organizer_report: {
      decomposition_proposals: [],
      grouping_proposals: [{ group_label: "Notes", node_ids: ["US-001", "US-002"], reason: "Both are about notes." }],
      relation_proposals: [
        { from_node_id: "US-002", to_node_id: "US-001", relation_type: "depends_on", reason: "It needs a saved note." },
      ],
      summary: "Two changes.",
    },
  };
  const reply = own[schema?.name] ?? nothingFound({ schema: schema?.schema });
  return {
    text: typeof reply === "string" ? reply : JSON.stringify(reply),
    usage: { input_tokens: 100, output_tokens: 20 },
  };
}
