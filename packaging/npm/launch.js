import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { isatty } from "node:tty";

const require = createRequire(import.meta.url);
const isWindows = process.platform === "win32";

/**
 * Runs a binary of this platform's package with our arguments and streams, and ends as it does.
 * @param {string} name
 */
export function launch(name) {
  const child = spawn(locate(name), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    // A terminal sends Ctrl-C to the child as well, which must not take it for two. On Windows only a terminal sends it.
    process.on(signal, () => (signal === "SIGINT" && (isWindows || isatty(0))) || child.kill(signal));
  }
  child.on("error", (error) => fail(`cannot start \`${name}\`: ${error.message}`, "install `wensity-rs` again"));
  child.on("exit", (status, signal) => {
    if (signal === null) process.exit(status);
    // A shell stops its script only if the command really dies of the signal.
    process.exitCode = 128 + constants.signals[signal];
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

/** @param {string} name */
function locate(name) {
  const platform = isWindows && process.arch === "arm64" ? "win32-x64" : `${process.platform}-${process.arch}`;
  const binaries = `wensity-rs-${platform}`;
  if (!(binaries in require("./package.json").optionalDependencies)) {
    fail(`wensity has no build for ${platform}`, "it runs on Linux, macOS and Windows, x64 and arm64");
  }
  try {
    return require.resolve(`${binaries}/bin/${name}${isWindows ? ".exe" : ""}`);
  } catch {
    return fail(
      `\`${binaries}\`, which holds the binaries, is not installed`,
      "install again with optional dependencies allowed",
    );
  }
}

/**
 * @param {string} message
 * @param {string} hint
 * @returns {never}
 */
function fail(message, hint) {
  console.error(`error: ${message}\n  hint: ${hint}`);
  process.exit(1);
}
