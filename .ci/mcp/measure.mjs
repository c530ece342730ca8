// Prints the tokens that the proxy saves on the servers' results, and the delay that it adds.

import { join } from "node:path";

import { connect, countTokens, everything, filesystem, makeGraph, memory, modules, textOf } from "./harness.mjs";

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const graph = makeGraph(50);
const sdk = join(modules, "@modelcontextprotocol/sdk");

async function once(server, options, name, args) {
  const side = await connect(server(), options);
  return side.call(name, args).finally(side.close);
}

row("result", "text as sent", "minified", "default", "`--all`", "structuredContent", "`--all --text-only`");
for (const [server, name, args] of [
  [() => memory(graph), "read_graph", {}],
  [() => memory(graph), "search_nodes", { query: "Lisbon" }],
  [memory, "create_entities", { entities: graph.entities }],
  [everything, "get-structured-content", { location: "Chicago" }],
  [filesystem, "directory_tree", { path: join(sdk, "dist/esm") }],
]) {
  const direct = await once(server, undefined, name, args);
  const minified = countTokens(JSON.stringify(JSON.parse(textOf(direct))));
  const share = (text) => `${countTokens(text)} (${(countTokens(text) / minified).toFixed(2)})`;
  const through = async (...options) => share(textOf(await once(server, options, name, args)));
  const forText = [share(textOf(direct)), minified, await through(), await through("--all")];
  row(`\`${name}\``, ...forText, share(JSON.stringify(direct.structuredContent)), await through("--all", "--text-only"));
}

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
console.log();
row("call", "bytes of text", "direct, ms", "proxied, ms", "ratio");
const large = makeGraph(31_000);
for (const [server, name, args, rounds] of [
  [everything, "echo", { message: "hello" }, 1001],
  [() => memory(graph), "read_graph", {}, 301],
  [() => memory(large), "read_graph", {}, 5],
]) {
  const sides = [await connect(server()), await connect(server(), [])];
  const times = [[], []];
  const bytes = Buffer.byteLength(textOf(await sides[0].call(name, args)));
  await sides[1].call(name, args);
  for (let turn = 0; turn < 2 * rounds; turn++) {
    const start = performance.now();
    await sides[turn % 2].call(name, args);
    times[turn % 2].push(performance.now() - start);
  }
  const [direct, proxied] = times.map(median);
  row(`\`${name}\``, bytes, direct.toFixed(2), proxied.toFixed(2), (proxied / direct).toFixed(2));
  await Promise.all(sides.map((side) => side.close()));
}
