// TypeScript's verdict on an app with some files laid over it. One language service serves all of an app's installs.
import { createRequire } from "node:module";
import fs from "node:fs";
import path from "node:path";

const NAME_NOT_FOUND = new Set([2304, 2503, 2580, 2591]);

/** The package that a bare specifier names. */
const packageOf = (specifier) => specifier.match(/^(@[^/]+\/)?[^/]+/)[0];

/** The app's own TypeScript, where that has the compiler's JavaScript interface; else that of the tests. */
function typescriptOf(project) {
  const own = createRequire(path.join(project, "package.json"))("typescript");
  return own.createLanguageService ? own : createRequire(new URL("../../node/", import.meta.url))("typescript");
}

export function tsconfigOf(project) {
  return ["tsconfig.app.json", "tsconfig.json"].map((name) => path.join(project, name)).find(fs.existsSync);
}

export class Compiler {
  #written = new Map();
  /** By name, the folder in `store` of each package that the install adds. */
  #added = new Map();
  #version = 0;
  #before = new Map();

  /** `store` is a `node_modules` with the packages that installs add, under any names. */
  constructor(project, store) {
    const ts = (this.ts = typescriptOf(project));
    const config = ts.getParsedCommandLineOfConfigFile(tsconfigOf(project), { noEmit: true }, ts.sys);
    const options = { ...config.options, incremental: false, composite: false, skipLibCheck: true };
    const declarations = config.fileNames.filter((file) => file.endsWith(".d.ts"));
    const disk = {
      ...ts.sys,
      fileExists: (file) => this.#written.has(file) || ts.sys.fileExists(file),
      readFile: (file) => this.#written.get(file) ?? ts.sys.readFile(file),
      directoryExists: (folder) =>
        ts.sys.directoryExists(folder) || [...this.#written.keys()].some((file) => file.startsWith(`${folder}/`)),
    };
    const cache = ts.createModuleResolutionCache(project, (name) => name, options);
    const resolve = (specifier, importer) => {
      const isInStore = importer.startsWith(store);
      const from = (name, file) =>
        ts.resolveModuleName(name, file, options, disk, file.includes("/node_modules/") ? cache : undefined);
      if (specifier.startsWith(".") || (importer.includes("/node_modules/") && !isInStore)) {
        return from(specifier, importer);
      }
      const name = packageOf(specifier);
      const folder = this.#added.get(`@types/${name}`) ?? this.#added.get(name);
      if (folder) return from(folder + specifier.slice(name.length), path.join(store, "index.ts"));
      const found = from(specifier, importer);
      // The store has no peers, so those come from the app.
      return isInStore && !found.resolvedModule ? from(specifier, path.join(project, "index.ts")) : found;
    };
    this.roots = [];
    this.isWhole = false;
    this.service = ts.createLanguageService({
      ...disk,
      useCaseSensitiveFileNames: () => true,
      getCompilationSettings: () => options,
      getCurrentDirectory: () => project,
      getDefaultLibFileName: ts.getDefaultLibFilePath,
      getProjectVersion: () => String(this.#version),
      getScriptFileNames: () => [...(this.isWhole ? config.fileNames : declarations), ...this.roots],
      getScriptVersion: (file) => this.#written.get(file) ?? "",
      getScriptSnapshot: (file) => {
        const text = disk.readFile(file);
        return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
      },
      hasInvalidatedResolutions: (file) => !file.includes("/node_modules/") || file.startsWith(store),
      resolveModuleNameLiterals: (literals, importer) => literals.map(({ text }) => resolve(text, importer)),
    });
  }

  #errors(roots, written, added, { isWhole = false } = {}) {
    this.isWhole = isWhole;
    [this.roots, this.#written, this.#added] = [roots, written, added];
    this.#version += 1;
    const diagnostics = roots.flatMap((file) => [
      ...this.service.getSyntacticDiagnostics(file),
      ...this.service.getSemanticDiagnostics(file),
    ]);
    return diagnostics.map(({ file, start, code, messageText }) => ({
      file: file.fileName,
      line: file.getLineAndCharacterOfPosition(start).line + 1,
      code,
      message: this.ts.flattenDiagnosticMessageText(messageText, " ").slice(0, 300),
    }));
  }

  /** The errors in the `written` scripts that those did not have before. */
  newErrors(written, added) {
    const scripts = [...written.keys()].filter((file) => /\.[jt]sx?$/.test(file));
    for (const file of scripts.filter((it) => fs.existsSync(it) && !this.#before.has(it))) {
      this.#before.set(file, this.#errors([file], new Map(), new Map()));
    }
    const isOld = (error) => this.#before.get(error.file)?.some((old) => old.message === error.message);
    const errors = (options) => this.#errors(scripts, written, added, options).filter((error) => !isOld(error));
    const found = scripts.length === 0 ? [] : errors();
    // Any file of the app may bring global names in, so a name that lacks is looked for in the whole of it.
    return found.some((error) => NAME_NOT_FOUND.has(error.code)) ? errors({ isWhole: true }) : found;
  }
}
