// The errors that `tsc` finds in texts that are not on disk.
import path from "node:path";
import ts from "typescript";

const UTILS = `import type { ClassValue } from "clsx"
export declare function cn(...inputs: ClassValue[]): string
`;

// A name that is unbound, declared twice or exported twice.
const NAME_ERRORS = new Set([2300, 2304, 2323, 2393, 2395, 2440, 2448, 2451, 2484, 2503, 2552, 2686, 18004]);

const OPTIONS = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  types: [],
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.ReactJSX,
};

/**
 * Gives a function from one of `texts` to its errors, as `{ message, breaksFile }`. A file is broken when it does not
 * parse or its names do not add up. `packages` is a folder with `node_modules`, and `modules` maps paths under `@/` to texts.
 */
export function compile(texts, { packages, modules = {} }) {
  const root = path.resolve(packages, "in-memory");
  const paths = new Map([...new Set(texts)].map((text, index) => [text, `${root}/file${index}.tsx`]));
  const files = new Map([...paths].map(([text, file]) => [file, text]));
  for (const [file, text] of Object.entries({ "lib/utils.ts": UTILS, ...modules })) files.set(`${root}/${file}`, text);

  const options = { ...OPTIONS, paths: { "@/*": [`${root}/*`] } };
  const host = {
    ...ts.createCompilerHost(options),
    fileExists: (file) => files.has(file) || ts.sys.fileExists(file),
    directoryExists: (folder) => folder.startsWith(root) || ts.sys.directoryExists(folder),
    getSourceFile: (file, version) => ts.createSourceFile(file, files.get(file) ?? ts.sys.readFile(file), version),
  };
  const program = ts.createProgram([...paths.values()], options, host);

  return (text) => {
    const file = program.getSourceFile(paths.get(text));
    const describe = ({ code, start, length }) => `TS${code} at \`${text.slice(start, start + length).split("\n")[0]}\``;
    const syntax = program.getSyntacticDiagnostics(file);
    if (syntax.length > 0) return syntax.map((error) => ({ message: describe(error), breaksFile: true }));
    const errors = program.getSemanticDiagnostics(file);
    return errors.map((error) => ({ message: describe(error), breaksFile: NAME_ERRORS.has(error.code) }));
  };
}
