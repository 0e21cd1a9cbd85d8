#!/usr/bin/env node
// @ts-check
// Only typed commands come through here. `rhook install` gives the agent the native binary's own path.
const { spawnSync } = require("node:child_process");
const binary = require("../native.js");

// Ctrl-C reaches the binary too, and is its to handle.
process.on("SIGINT", () => {});
const { error, status } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
if (error) {
  console.error(`error: rhook has no binary that runs on ${process.platform}-${process.arch}: ${error.message}`);
}
// An agent that calls this as a hook runs the tool after any failure but 2.
process.exit(status ?? 2);
