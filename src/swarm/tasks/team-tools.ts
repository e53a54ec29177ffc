import * as z from "zod";
import { InputError } from "../../errors.js";
import { type Act, MAX_MESSAGE } from "../../mail/office.js";
import { MAX_NOTES } from "../../mail/state.js";
import type { Anima } from "../../org/org.js";
import { askApproval } from "../../run/approval.js";
import { sha256 } from "../../text/strings.js";
import { defineTool, type Tool, type ToolContext } from "../tools/tool.js";
import type { Crew } from "./crew.js";

const MAX_NOTE = 500;
const Text = z.string().trim().min(1).max(MAX_MESSAGE);

/** The tools by which an anima reaches the rest of the team, and people. `onEscalate` hears what it sends upward. */
export function teamTools(crew: Crew, anima: Anima, onEscalate: (text: string) => void): Tool[] {
  const { run, office } = crew;
  const actOf = ({ key, cause }: ToolContext, what: unknown): Act => ({
    key: sha256(JSON.stringify([run.id, key, what])).slice(0, 24),
    run_id: run.id,
    parents: cause.parents,
  });

  /** A step, because whether a guard refuses depends on the clock. The result holds no id, as none may enter a prompt. */
  async function post(to: Anima, text: string, context: ToolContext): Promise<string | undefined> {
    const input = [to.name, text];
    const send = () => office.send(anima, to, text, actOf(context, input));
    const describe = () => ({ payload: { message: `to ${to.name}: ${text}` } });
    const { value } = await run.step(context.key, input, send, { ...context.cause, type: "mail.posted", describe });
    if (!("refused" in value)) return undefined;
    crew.warn(
      crew.say(
        `A loop guard stopped mail from ${anima.name} to ${to.name}: ${value.refused}.`,
        `ループガードが ${anima.name} から ${to.name} へのメールを止めました: ${value.refused}`,
      ),
    );
    return `Error: not sent. The limit is ${value.refused}, and your supervisor has been told. End this exchange.`;
  }

  const sendMessage = defineTool(
    "send_message",
    "Sends mail to any anima, along the chart. It is read later, and no reply comes to this task. It gives nobody a task.",
    z.object({ to: z.string(), text: Text }),
    async ({ to: name, text }, context) => {
      const to = named(crew, name);
      if (typeof to === "string") return to;
      if (to === anima) return "Error: that is you. Use write_note for what you want to remember.";
      const refusal = await post(to, text, context);
      if (!refusal) crew.mailed.add(to);
      return refusal ?? `Sent to ${to.name}.`;
    },
  );

  const { supervisor } = anima;
  const escalate = defineTool(
    "escalate",
    "Tells your supervisor of a problem that is beyond your task or your authority. Then finish what you can.",
    z.object({ text: Text }),
    async ({ text }, context) => {
      if (!supervisor) return "Error: you are at the top of the chart. Decide it yourself, or use ask_person.";
      onEscalate(text);
      return (await post(supervisor, text, context)) ?? `${supervisor.name} has been told.`;
    },
  );

  const askPerson = defineTool(
    "ask_person",
    "Asks the person who runs the team. All work stops until they answer, so ask only what you cannot find out.",
    z.object({ question: Text, options: z.array(z.string()).max(10).nullish().describe("Answers to choose from.") }),
    async ({ question, options }, { key, cause, follows }) => {
      const asked = { key, description: `${anima.name}: ${question}`, options: options?.length ? options : undefined };
      const { state, decision } = await askApproval(run, asked, cause);
      if (decision) follows(decision.event);
      return JSON.stringify({
        approved: state === "approved",
        option: decision?.selected_option,
        comment: decision?.comment,
      });
    },
  );

  const writeNote = defineTool(
    "write_note",
    `Keeps a short note, which you will be shown in later tasks. The latest ${MAX_NOTES} are kept.`,
    z.object({ text: z.string().trim().min(1).max(MAX_NOTE) }),
    async ({ text }, context) => {
      const write = () => office.writeNote(anima.name, text, actOf(context, text));
      await run.step(context.key, text, write, {
        ...context.cause,
        type: "note.posted",
        describe: () => ({ payload: { message: text } }),
      });
      return "Noted.";
    },
  );

  return [sendMessage, { ...escalate, unlisted: !supervisor }, askPerson, writeNote].map((tool) => ({
    ...tool,
    acts: true,
  }));
}

/** The anima that a model means, or the error to answer it with. */
export function named({ team }: Crew, name: string): Anima | string {
  try {
    return team.org.find(name);
  } catch (error) {
    if (error instanceof InputError) return `Error: ${error.message}`;
    throw error;
  }
}
