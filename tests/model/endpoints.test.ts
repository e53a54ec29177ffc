import { Agent } from "undici";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { loadSettings } from "../../src/config/settings.js";
import { headersFor } from "../../src/model/client.js";
import { bodyOf, firstDialect } from "../../src/model/dialect.js";
import { findEndpoint } from "../../src/model/endpoint.js";
import { project } from "../support/project.js";
import { modelServer } from "../support/server.js";
import { finding, isolate, KEY, REVIEWER, swarm, verdictOf } from "./support.js";

describe("who serves an anima", () => {
  test("is its own model and credential, or else its role's tier", async () => {
    const own = await modelServer();
    const env = {
      OPENAI_ORG_ID: "org-1",
      OPENAI_PROJECT_ID: "p-1",
      OPENAI_CUSTOM_HEADERS: "X-Team: a",
      OTHER: "other-key-0987654321",
    };
    const animas = {
      ...REVIEWER,
      agnes: { role: "aggregator" },
      olga: { role: "reviewer:nfr", model: "local", credential: "other" },
    };
    const script = (call) => (call.schema.properties.findings ? { findings: [finding(undefined, "P1")] } : undefined);
    const { perform, calls, config } = await swarm(script, { animas, env, models: { strong: "big" } });
    config.credentials.other = { base_url: `${own.url}/chat/completions`, api_key_env: "OTHER" };
    expect((await perform("review")).models).toEqual(["big", "local", "scripted"]);
    const seen = ({ body, headers }) => [body.model, body.response_format.json_schema.name, headers.authorization];
    expect(calls.map(seen)).toEqual([
      ["scripted", "reviewer_reply", `Bearer ${KEY}`],
      ["big", "aggregator_reply", `Bearer ${KEY}`],
    ]);
    expect(own.calls.map(seen)).toEqual([["local", "reviewer_reply", `Bearer ${env.OTHER}`]]);
    expect(Object.keys(own.calls[0].headers).filter((name) => /^openai-|x-team/.test(name))).toEqual([]);
  });

  test("gets the environment's custom headers if the environment names it, and no key if there is none", async () => {
    const own = await modelServer();
    const { perform } = await swarm(undefined, {
      env: { OPENAI_BASE_URL: own.url, OPENAI_CUSTOM_HEADERS: "X-Team: a" },
    });
    await perform("review");
    expect(own.calls[0].headers["x-team"]).toBe("a");
    expect(own.calls[0].headers).not.toHaveProperty("authorization");
  });

  test("has no time limit but the config's, however slow it is", async () => {
    const { perform } = await swarm(undefined, { calls: { timeout_seconds: 900 } });
    const dispatch = vi.spyOn(Agent.prototype, "dispatch");
    onTestFinished(() => dispatch.mockRestore());
    expect(verdictOf(await perform("review"))).toBe("pass");
    expect(dispatch.mock.calls).toMatchObject([[{ headersTimeout: 0, bodyTimeout: 0 }, {}]]);
  });
});

// Values only: nothing here sends a request.
describe("an endpoint", () => {
  const find = (config, env) => {
    isolate(env);
    return findEndpoint(
      loadSettings(project(), { config }, () => {}),
      undefined,
    );
  };
  const only = (name, credential = { api_key: KEY }) => ({ credentials: { [name]: credential } });

  test.each([
    [{}, { OPENAI_API_KEY: KEY }, "https://api.openai.com/v1"],
    [only("anthropic", { type: "api_key", api_key: KEY }), {}, "https://api.anthropic.com/v1"],
    [only("mine", { type: "gemini", api_key: KEY }), {}, "https://generativelanguage.googleapis.com/v1beta/openai"],
    [only("openrouter"), {}, "https://openrouter.ai/api/v1"],
    [{ ...only("ollama", {}), credential: "ollama" }, { OPENAI_API_KEY: KEY }, "http://localhost:11434/v1"],
    [
      { ...only("ollama", {}), credential: "ollama" },
      { OPENAI_BASE_URL: "http://127.0.0.1:1/v1/" },
      "http://127.0.0.1:1/v1",
    ],
    [{}, {}, undefined],
  ])("for %j and %j is %s", (config, env, url) => {
    expect(find(config, env)?.url).toBe(url);
  });

  test.each([
    [only("mistral"), {}, /has no "base_url"/],
    [{ ...only("gemini"), credential: "gemni" }, {}, /Did you mean "gemini"/],
    [{ ...only("gemini", { api_key_env: "UNSET_KEY" }), credential: "gemini" }, {}, /Set UNSET_KEY/],
    [{}, { OPENAI_BASE_URL: "localhost:8080" }, /must look like/],
    [{}, { OPENAI_API_KEY: "ｋｅｙ" }, /Copy it again/],
  ])("for %j and %j is refused", (config, env, error) => {
    expect(() => find(config, env)).toThrow(error);
  });

  test("at Azure gets api-key, and at OpenRouter require_parameters", () => {
    isolate({ OPENAI_ORG_ID: "org-1", OPENAI_PROJECT_ID: "p-1" });
    const headers = (url) => headersFor({ url, key: KEY, fromEnvironment: true });
    expect(headers("https://a.openai.azure.com/openai/v1")["api-key"]).toBe(KEY);
    expect(headers("https://a.openai.azure.com/openai/v1")).not.toHaveProperty("openai-project");
    expect(headers("https://api.openai.com/v1")).not.toHaveProperty("api-key");
    expect(headers("https://api.openai.com/v1")).toMatchObject({
      authorization: `Bearer ${KEY}`,
      "openai-organization": "org-1",
      "openai-project": "p-1",
    });
    const request = { model: "m", messages: [], max_tokens: 1, schema: { name: "s", schema: {} } };
    expect(bodyOf(request, firstDialect("https://openrouter.ai/api/v1")).provider).toEqual({
      require_parameters: true,
    });
    expect(bodyOf(request, firstDialect("https://api.openai.com/v1"))).not.toHaveProperty("provider");
  });
});
