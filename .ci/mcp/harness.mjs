// Connects the SDK's client to a server, directly or through the proxy, and makes the data that the servers hold.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** The SDK's own limit on one message is 10 MiB. */
const MAX_BYTES = 256 << 20;

export const folder = mkdtempSync(join(tmpdir(), "accp-mcp-"));
export const modules = join(import.meta.dirname, "node_modules");
process.on("exit", () => rmSync(folder, { recursive: true }));

const official = (name, args = [], env = {}) => ({
  command: [process.execPath, join(modules, `@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
  env,
});
export const everything = () => official("everything");
export const filesystem = () => official("filesystem", [folder, modules]);

let graphs = 0;
/** A memory server with a file of its own, which holds `graph`. */
export function memory(graph = { entities: [], relations: [] }) {
  const path = join(folder, `graph-${graphs++}.jsonl`);
  const lines = (type, items) => items.map((item) => JSON.stringify({ type, ...item }));
  writeFileSync(path, [...lines("entity", graph.entities), ...lines("relation", graph.relations)].join("\n"));
  return official("memory", [], { MEMORY_FILE_PATH: path });
}

/** People, projects and teams, each with one to three sentences and one relation. */
export function makeGraph(count) {
  const kinds = ["person", "project", "team"];
  const facts = [
    (n) => `Joined the Lisbon office in ${2010 + (n % 15)}`,
    (n) => `Owns ticket OPS-${1000 + 37 * n}, which blocks the release`,
    () => 'Prefers "short" written updates to meetings',
    (n) => `Has a budget of €${n % 90}.5k for the quarter`,
  ];
  const name = (n) => `${["Amara Okafor", "Billing rewrite", "Platform"][n % 3]} ${n}`;
  const numbers = [...Array(count).keys()];
  const observations = (n) => [0, 1, 2].slice(n % 3).map((step) => facts[(n + step) % 4](n));
  return {
    entities: numbers.map((n) => ({ name: name(n), entityType: kinds[n % 3], observations: observations(n) })),
    relations: numbers.map((n) => ({
      from: name(n),
      to: name((7 * n + 1) % count),
      relationType: ["works_on", "belongs_to", "reports_to"][n % 3],
    })),
  };
}

/** Connects through `accp mcp` with these options, or directly if there are none. */
export async function connect(server, options) {
  const [command, ...args] = options ? [process.env.ACCP, "mcp", ...options, "--", ...server.command] : server.command;
  const transport = new StdioClientTransport({ command, args, env: server.env, stderr: "pipe", maxBufferSize: MAX_BYTES });
  const client = new Client({ name: "check", version: "1" }, { capabilities: { sampling: {}, tasks: {} } });
  client.setRequestHandler(CreateMessageRequestSchema, () => ({
    model: "none",
    role: "assistant",
    content: { type: "text", text: "sampled" },
  }));
  let errors = "";
  transport.stderr.on("data", (bytes) => (errors += bytes));
  await client.connect(transport);
  // From here on the client checks each result against its tool's outputSchema.
  const { tools } = await client.listTools();
  const call = (name, args = {}, more = {}) =>
    client.callTool({ name, arguments: args }, undefined, { timeout: 600_000, ...more });
  return { client, tools, call, close: () => client.close().then(() => errors) };
}

/** The values of compact texts. */
export function decode(...texts) {
  const json = execFileSync(process.env.ACCP, ["decode", "--value"], { input: texts.join("\n"), maxBuffer: MAX_BYTES });
  return json.toString().trimEnd().split("\n").map((line) => JSON.parse(line));
}

export const textOf = (result) => result.content.flatMap((block) => block.text ?? []).join("\n");
