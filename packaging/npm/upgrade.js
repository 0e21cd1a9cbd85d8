// @ts-check
// After a global upgrade, renews the copy that `rhook install` made for the agent to call.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const binary = require("./native.js");

const copy = path.join(os.homedir(), ".local", "share", "rhook", path.basename(binary));
if (process.env.npm_config_global === "true" && fs.existsSync(copy)) {
  const aside = `${copy}.${process.pid}`;
  try {
    fs.copyFileSync(binary, aside);
    fs.renameSync(aside, copy);
  } catch (error) {
    fs.rmSync(aside, { force: true });
    console.error(`The old rhook still guards your sessions (${error}). Run \`rhook install\` to renew it.`);
  }
}
