import { describe, expect, it } from "vitest";
import { authorServer } from "../author/support.js";
import { bookshop } from "../support/cli.js";
import { project } from "../support/project.js";
import { daemonOn, expectAccessible, useBrowser } from "./support.js";

const open = useBrowser();
const card = (page, name) => page.getByRole("article", { name });

describe("the inbox", () => {
  it("approves a diff, shows it in the plan, and undoes it", async () => {
    const { link, cli } = await daemonOn(bookshop());
    const decided = async () => (await cli.json("diffs", "--all")).diffs.filter(({ status }) => status !== "pending");
    const page = await open(link);
    await page.visit("Inbox");
    const split = card(page, "Split US-003");
    await split.getByText("+ Place an order: payment").waitFor();
    await expectAccessible(page);
    await split.getByLabel("Comment").fill("Too large as it is");
    // A look at its causes must not cost the comment.
    await split.getByRole("link", { name: "Why?" }).click();
    await page.shows("The plan's log");
    await page.goBack();
    await split.getByRole("button", { name: "Approve" }).dblclick();
    await split.waitFor({ state: "detached" });
    expect(await decided()).toMatchObject([{ status: "applied", target_node_id: "US-003" }]);
    expect(cli.read(".work/plan/events.jsonl")).toContain("Too large as it is");

    await page.visit("Plan");
    await page.getByRole("link", { name: "US-003.1" }).click();
    await page.shows("Context");
    await expectAccessible(page);

    await page.visit("Inbox");
    await page.getByRole("link", { name: "Decided" }).click();
    await split.getByRole("link", { name: "Why?" }).click();
    await page.shows("Diff approved");
    await page.shows("The plan's log");
    await page.goBack();
    await split.getByRole("button", { name: "Undo" }).click();
    await page.shows("Nothing is decided yet");
    expect(await decided()).toEqual([]);
    expect((await cli.json("plan")).nodes.map(({ id }) => id)).not.toContain("US-003.1");

    await page.getByRole("link", { name: "Pending" }).click();
    await split.getByRole("button", { name: "Reject" }).click();
    await split.waitFor({ state: "detached" });
    await page.getByRole("status").getByRole("button", { name: "Undo" }).click();
    await split.waitFor();
  });

  it("takes a goal through its questions to a written file, with no resume by hand", async () => {
    const model = await authorServer();
    const { link, cli } = await daemonOn(project(), model);
    const page = await open(link);
    await page.visit("Runs");
    await page.getByLabel("Job").selectOption("write");
    await page.getByLabel("Goal").fill(model.words.goal);
    await page.button("Start").click();
    await page.getByRole("link", { name: "Open the inbox" }).waitFor();
    await page.visit("Team");
    await page.card("interviewer").click();
    await page.getByRole("link", { name: "Open the inbox" }).click();

    const [first, second] = [card(page, "Q-001"), card(page, "Q-002")];
    await first.getByLabel("14 days").check();
    await second.getByLabel("Something else").check();
    await second.getByLabel("Comment").fill("Half each");
    await expectAccessible(page);
    await first.getByRole("button", { name: "Answer" }).click();
    await first.waitFor({ state: "detached" });
    await second.getByRole("button", { name: "Answer" }).click();

    const promotion = card(page, "The draft passed the gate");
    await promotion.locator(".added", { hasText: "Request a return" }).first().waitFor();
    expect(model.of("planner_reply")[0].text).toMatch(/14 days.*Half each/s);
    await expectAccessible(page);
    const path = (await promotion.getByText("+++ b/").textContent()).slice("+++ b/".length);
    expect(() => cli.read(path)).toThrow();
    await promotion.getByRole("button", { name: "Approve and write" }).click();

    await page.visit("Review");
    await page.shows("The requirements pass the gate");
    expect(cli.read(path)).toContain("Request a return");
  });
});
