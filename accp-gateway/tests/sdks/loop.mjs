// An agent's tool loop on an official Node SDK: loop.mjs API plain|streamed TASK.json
// It prints the model's last words.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

const [api, mode, taskFile] = process.argv.slice(2);
const streamed = mode === "streamed";
const task = JSON.parse(readFileSync(taskFile, "utf8"));
const pictureUrl = `data:image/png;base64,${task.picture}`;

function read(name, { step, page }) {
  assert.equal(name, "read");
  return task.results[`${step}/${page}`];
}

async function anthropic() {
  const client = new Anthropic({ maxRetries: 0 });
  const messages = [{ role: "user", content: task.prompt }];
  const mark = { type: "ephemeral" };
  const request = {
    model: "claude-opus-5-5",
    max_tokens: 4000,
    thinking: { type: "adaptive" },
    system: [{ type: "text", text: task.system, cache_control: mark }],
    tools: [{ name: "read", input_schema: task.schema }],
    messages,
  };
  const picture = { type: "image", source: { type: "base64", media_type: "image/png", data: task.picture } };
  let marked = {};
  for (;;) {
    const reply = await (streamed ? client.messages.stream(request).finalMessage() : client.messages.create(request));
    if (reply.stop_reason !== "tool_use") return reply.content.at(-1).text;
    const results = reply.content
      .filter((block) => block.type === "tool_use")
      .map((call) => {
        const { text, has_picture } = read(call.name, call.input);
        const content = has_picture ? [{ type: "text", text }, picture] : text;
        return { type: "tool_result", tool_use_id: call.id, content };
      });
    // This client moves its cache mark to the newest block, as Claude Code does.
    delete marked.cache_control;
    marked = results.at(-1);
    marked.cache_control = mark;
    messages.push({ role: "assistant", content: reply.content }, { role: "user", content: results });
  }
}

async function chat() {
  const { completions } = new OpenAI({ maxRetries: 0 }).chat;
  const messages = [
    { role: "system", content: task.system },
    { role: "user", content: task.prompt },
  ];
  const tools = [{ type: "function", function: { name: "read", parameters: task.schema } }];
  const request = { model: "gpt-5.6", tools, messages };
  for (;;) {
    const reply = await (streamed
      ? completions.stream({ ...request, stream_options: { include_usage: true } }).finalChatCompletion()
      : completions.create(request));
    const { message, finish_reason } = reply.choices[0];
    if (finish_reason !== "tool_calls") return message.content;
    messages.push(message);
    const pictures = [];
    for (const call of message.tool_calls) {
      const { text, has_picture } = read(call.function.name, JSON.parse(call.function.arguments));
      messages.push({ role: "tool", tool_call_id: call.id, content: text });
      if (has_picture) pictures.push({ type: "image_url", image_url: { url: pictureUrl } });
    }
    if (pictures.length > 0) messages.push({ role: "user", content: pictures });
  }
}

async function responses() {
  const client = new OpenAI({ maxRetries: 0 });
  const input = [{ role: "user", content: task.prompt }];
  const tools = [{ type: "function", name: "read", parameters: task.schema, strict: false }];
  const request = { model: "gpt-5.6", store: false, instructions: task.system, tools, input };
  const picture = { type: "input_image", image_url: pictureUrl };
  for (;;) {
    const reply = await (streamed ? client.responses.stream(request).finalResponse() : client.responses.create(request));
    const calls = reply.output.filter((item) => item.type === "function_call");
    if (calls.length === 0) return reply.output.at(-1).content[0].text;
    input.push(...reply.output);
    for (const call of calls) {
      const { text, has_picture } = read(call.name, JSON.parse(call.arguments));
      const output = has_picture ? [{ type: "input_text", text }, picture] : text;
      input.push({ type: "function_call_output", call_id: call.call_id, output });
    }
  }
}

console.log(await { anthropic, chat, responses }[api]());
