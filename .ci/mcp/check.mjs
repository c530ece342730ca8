// Every answer through the proxy equals the direct one, after decoding.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { connect, countTokens, decode, everything, filesystem, folder, makeGraph, memory, textOf } from "./harness.mjs";

const TEN_MB = 10_000_000;

/** Asserts that the results differ only in texts that decode to the direct one's JSON, and counts those. */
function compare(direct, proxied) {
  let converted = 0;
  const content = proxied.content.map((block, index) => {
    const original = direct.content[index].text;
    if (block.text === original) return block;
    assert.deepEqual(decode(block.text), [JSON.parse(original)]);
    converted += 1;
    return { ...block, text: original };
  });
  assert.deepEqual({ ...proxied, content }, direct);
  return converted;
}

async function open(context, server, options) {
  const connection = await connect(server, options);
  context.after(connection.close);
  return connection;
}

const pair = (context, server, options = []) => Promise.all([open(context, server()), open(context, server(), options)]);
const both = (sides, ask) => Promise.all(sides.map(ask));
const compareCall = async (sides, name, args) => compare(...(await both(sides, (side) => side.call(name, args))));
const assertSame = async (sides, ask) => assert.deepEqual(...(await both(sides, ask)));

async function recallAll(side, preview, path = "") {
  const [reference] = preview.match(/\$warm\.\w+/);
  const pages = [];
  for (let start = 0; start !== undefined; ) {
    const result = await side.call("accp_recall", { reference, path, start: Number(start) });
    const text = textOf(result);
    assert.ok(!result.isError, text);
    const end = text.indexOf("\n");
    pages.push(text.slice(end + 1));
    start = text.slice(0, end).match(/next start: (\d+)/)?.[1];
  }
  return pages;
}

test("server-everything: tools at once, prompts, resources, progress, cancellation and tasks", async (context) => {
  const sides = await pair(context, everything, ["--all"]);
  const [direct, proxied] = sides;
  assert.deepEqual(proxied.tools, direct.tools);
  assert.deepEqual(proxied.client.getServerCapabilities(), direct.client.getServerCapabilities());
  assert.ok(proxied.client.getInstructions().startsWith("Tool results may"));
  assert.ok(proxied.client.getInstructions().endsWith("\n\n" + direct.client.getInstructions()));

  const calls = [
    ["trigger-long-running-operation", { duration: 0.5, steps: 2 }],
    ["echo", { message: 'half a pair \ud83d, and {"a": 1}' }],
    ["get-sum", { a: 1, b: "not a number" }],
    ["get-tiny-image", {}],
    ["get-annotated-message", { messageType: "error", includeImage: true }],
    ["get-resource-links", { count: 3 }],
    ["trigger-sampling-request", { prompt: "hello" }],
    ["no-such-tool", {}],
    ["get-structured-content", { location: "Chicago" }],
    ["get-env", {}],
  ];
  const converted = await Promise.all(calls.map((call) => compareCall(sides, ...call)));
  // The weather takes as many tokens in the compact form, so it stays.
  assert.deepEqual(converted.slice(-2), [0, 1]);

  await assertSame(sides, ({ client }) => client.listResources());
  await assertSame(sides, ({ client }) => client.getPrompt({ name: "simple-prompt" }));
  await assertSame(sides, ({ client }) => client.getPrompt({ name: "absent" }).catch((error) => error.message));

  const steps = [];
  const stop = new AbortController();
  const onprogress = ({ progress }) => steps.push(progress) === 2 && stop.abort("enough");
  const long = proxied.call(calls[0][0], { duration: 2, steps: 10 }, { onprogress, signal: stop.signal });
  await assert.rejects(long, /enough/);
  assert.deepEqual(steps, [1, 2]);
  assert.equal(await compareCall(sides, ...calls.at(-1)), 1);

  await assertSame(sides, async ({ client }) => {
    const task = client.experimental.tasks.callToolStream({ name: "simulate-research-query", arguments: { topic: "x" } });
    for await (const message of task) if (message.type === "result") return message.result.content;
    assert.fail("the task gave no result");
  });
});

test("--text-only gives what the SDK accepts, and the text lacks nothing", async (context) => {
  const sides = await pair(context, () => memory(makeGraph(5)), ["--text-only"]);
  const [direct, proxied] = await both(sides, (side) => side.call("read_graph"));
  assert.deepEqual(sides[1].tools, sides[0].tools.map(({ outputSchema, ...rest }) => rest));
  assert.deepEqual(Object.keys(proxied), ["content"]);
  assert.deepEqual(decode(textOf(proxied)), [direct.structuredContent]);

  // The reason that the two are removed together.
  sides[1].client.cacheToolMetadata(sides[0].tools);
  await assert.rejects(sides[1].call("read_graph"), /has an output schema but did not return structured content/);
});

test("server-memory: a graph of 50 entities takes at most 0.85 of minified JSON's tokens", async (context) => {
  const [sides, graph] = [await pair(context, memory), makeGraph(50)];
  await compareCall(sides, "create_entities", { entities: graph.entities });
  await compareCall(sides, "create_relations", { relations: graph.relations });
  assert.equal(await compareCall(sides, "search_nodes", { query: "Lisbon" }), 1);
  assert.equal(await compareCall(sides, "read_graph"), 1);
  const share = countTokens(textOf(await sides[1].call("read_graph"))) / countTokens(JSON.stringify(graph));
  assert.ok(share <= 0.85, `${share}`);
  assert.match(await sides[1].close(), /running on stdio[^]*tokens saved[^]*`--only create_entities` would have saved/);
});

test("server-filesystem: a JSON file is the same, byte for byte", async (context) => {
  const [path, file] = [join(folder, "a.json"), '{ "z": 1.0,\r\n\t"a": [ {"id": 1}, {"id": 2} ] }\n'];
  writeFileSync(path, file);
  const sides = await pair(context, filesystem);
  const calls = [["read_text_file", { path }], ["directory_tree", { path: folder }], ["read_text_file", { path: path + "x" }]];
  assert.deepEqual(await Promise.all(calls.map((call) => compareCall(sides, ...call))), [0, 0, 0]);
  for (const side of [sides[1], await open(context, filesystem(), ["--text-only"])]) {
    assert.deepEqual((await side.call("read_text_file", { path })).content, [{ type: "text", text: file }]);
  }
});

test("a 10 MB result is converted, and is rebuilt by value from an offload after a restart", async (context) => {
  const graph = makeGraph(31_000);
  const [direct, proxied] = await both(await pair(context, () => memory(graph)), (side) => side.call("read_graph"));
  assert.ok(textOf(direct).length >= TEN_MB, `${textOf(direct).length}`);
  assert.equal(compare(direct, proxied), 1);

  const options = ["--offload", "400000", "--session", join(folder, "graph.session")];
  const first = await open(context, memory(graph), options);
  const preview = textOf(await first.call("read_graph"));
  await first.close();
  const second = await open(context, memory(), options);
  for (const key of ["entities", "relations"]) {
    assert.deepEqual(decode(...(await recallAll(second, preview, `/${key}`))).flat(), graph[key]);
  }
});

test("an offloaded 10 MB file is rebuilt byte for byte after a restart", async (context) => {
  const path = join(folder, "large.txt");
  const file = Array.from({ length: 250_000 }, (_, n) => `@line ${n}: "größe" 🦀\t$warm.x | end\r\n`).join("");
  assert.ok(Buffer.byteLength(file) >= TEN_MB);
  writeFileSync(path, file);
  const options = ["--offload", "20000", "--session", join(folder, "file.session")];
  const first = await open(context, filesystem(), options);
  const result = await first.call("read_text_file", { path });
  assert.ok(JSON.stringify(result).length < 1000);
  await first.close();
  const second = await open(context, filesystem(), options);
  assert.ok((await recallAll(second, textOf(result))).join("") === file);
});
