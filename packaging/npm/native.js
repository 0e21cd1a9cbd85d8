// @ts-check
const path = require("node:path");

// Windows on Arm runs the x64 binary.
const platform = process.platform === "win32" ? "win32-x64" : `${process.platform}-${process.arch}`;

/** @type {string} The binary for this machine. */
module.exports = path.join(__dirname, "native", platform, process.platform === "win32" ? "rhook.exe" : "rhook");
