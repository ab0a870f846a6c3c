// What a file says, apart from how it is laid out.

import postcss from "postcss";
import ts from "typescript";

export const isScript = (path) => /\.[cm]?[jt]sx?$/.test(path);

const parse = (path, text) => ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);

/** JSX text as React receives it. */
const rendered = (text) =>
  text
    .split(/[ \t]*\r?\n\s*/)
    .filter(Boolean)
    .join(" ");

/** The tree's nodes in order, as `{ kind, text }`. Brackets, commas and quotes leave no trace. */
export function nodes(path, text) {
  const list = [];
  const visit = (node) => {
    if (ts.isEmptyStatement(node) || (ts.isExportDeclaration(node) && node.exportClause?.elements?.length === 0)) return;
    if (ts.isJsxText(node)) {
      if (rendered(node.text)) list.push({ kind: "text", text: rendered(node.text) });
    } else if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) {
      const isSpecifier = node.parent.moduleSpecifier === node || node.parent.expression?.kind === ts.SyntaxKind.ImportKeyword;
      list.push({ kind: isSpecifier ? "specifier" : "string", text: node.text });
    } else if (!ts.isParenthesizedExpression(node)) {
      const flags = ts.isVariableDeclarationList(node) ? node.flags & ts.NodeFlags.BlockScoped : node.operator;
      list.push({ kind: ts.SyntaxKind[node.kind], text: node.text ?? String(flags ?? node.isTypeOnly ?? "") });
    }
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(parse(path, text), visit);
  return list;
}

export function comments(path, text) {
  const found = new Set();
  const visit = (node) => {
    if (ts.isJsxText(node)) return;
    for (const { pos, end } of ts.getLeadingCommentRanges(text, node.pos) ?? []) {
      found.add(text.slice(pos, end).replace(/\s+/g, " "));
    }
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(parse(path, text), visit);
  return found;
}

/** Every declaration and statement with the rules around it, one a line, in no order. */
export function cssFacts(text) {
  const plain = (value) => value.replaceAll("'", '"').replace(/\s+/g, " ").replace(/ ?([,:]) ?/g, "$1").trim();
  const name = (node) => plain(node.selector ?? (node.prop ? `${node.prop}:${node.value}` : `@${node.name} ${node.params}`));
  const facts = new Set();
  postcss.parse(text).walk((node) => {
    if (node.type === "comment" || node.nodes || (node.name === "layer" && !node.params.includes(","))) return;
    const path = [];
    for (let outer = node; outer.type !== "root"; outer = outer.parent) path.unshift(name(outer));
    const lasts = node.name === "apply" ? node.params.split(/\s+/).map((word) => `@apply ${word}`) : [path.at(-1)];
    for (const last of lasts) facts.add([...path.slice(0, -1), last].join(" > ").replaceAll(" > &", ""));
  });
  return facts;
}

/** The values of a module's default export, as `a.b.c = value`. */
export async function configFacts(text) {
  const code = `const require = (name) => name;\n${text}`;
  const { default: config } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const flatten = (value, path) =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]))
      : [`${path.join(".")} = ${value}`];
  return new Set(flatten(config, []));
}

export const specifiers = (text) => ts.preProcessFile(text, true, true).importedFiles.map(({ fileName }) => fileName)
