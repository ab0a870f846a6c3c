// What a file says, as TypeScript reads it. Formatting is left out, and so is the order of classes, imports and props.
import ts from "typescript";

const CLASS_HELPERS = new Set(["cn", "cva", "clsx", "tv"]);
const wordsOf = (text) => text.split(/\s+/).filter(Boolean);
const isSpread = (node) => ts.isJsxSpreadAttribute(node) || ts.isSpreadAssignment(node) || node.dotDotDotToken;

/** Whether a token is a name, a literal, an operator, a class or a comment, and not the shape around them. */
export const isLeaf = (token) => !/^[()]/.test(token);

/**
 * Reads a file into `parts`, which maps each top-level name to `{ tokens, classLists }`, and `imports`, which maps each
 * imported name to its origin. Exports, directives and statements without a name are parts too, named in brackets.
 * `spell` gives the one spelling of a class that has several.
 */
export function outline(text, spell = (name) => name) {
  const file = ts.createSourceFile("file.tsx", text, ts.ScriptTarget.Latest, true);
  const parts = new Map();
  const imports = new Map();
  const partNamed = (name) => parts.get(name) ?? parts.set(name, { tokens: [], classLists: [] }).get(name);
  let isPrologue = true;
  for (const statement of [...file.statements, file.endOfFileToken]) {
    isPrologue &&= ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression);
    const comments = commentsOf(statement, file);
    if (isPrologue) {
      partNamed("(directives)").tokens.push(`directive ${statement.expression.text}`);
    } else if (ts.isImportDeclaration(statement)) {
      for (const [name, origin] of bindingsOf(statement)) imports.set(name, origin);
    } else if (ts.isExportDeclaration(statement) && statement.exportClause?.elements) {
      const { tokens } = partNamed("(exports)");
      tokens.push(...statement.exportClause.elements.map((element) => `export ${element.name.text}`));
      tokens.sort();
    } else if (statement !== file.endOfFileToken && !ts.isEmptyStatement(statement)) {
      const part = partNamed(nameOf(statement));
      part.tokens.push(...tokensOf(statement, { spell, classLists: part.classLists }), ...comments);
      continue;
    }
    if (comments.length > 0) partNamed("(comments)").tokens.push(...comments);
  }
  return { parts, imports, parses: file.parseDiagnostics.length === 0 };
}

/** The parts in which two outlines differ, whatever the order of the declarations. */
export function differences(a, b) {
  const names = new Set([...a.parts.keys(), ...b.parts.keys()]);
  const tokens = ({ parts }, name) => parts.get(name)?.tokens.join("\n");
  const imports = (file) => [...file.imports].map(String).sort().join("\n");
  const differing = [...names].filter((name) => tokens(a, name) !== tokens(b, name));
  return imports(a) === imports(b) ? differing : [...differing, "(imports)"];
}

/** `Card.displayName = …` belongs to `Card`. */
function nameOf(statement) {
  if (ts.isVariableStatement(statement)) return statement.declarationList.declarations[0].name.getText();
  const assigned = ts.isExpressionStatement(statement) ? statement.expression.left?.expression : undefined;
  return (statement.name ?? assigned)?.getText() ?? "(statements)";
}

function bindingsOf({ importClause: clause, moduleSpecifier: { text: module } }) {
  if (!clause) return [[`"${module}"`, module]];
  const { name, namedBindings } = clause;
  const named = namedBindings?.elements ?? [];
  return [
    ...(name ? [[name.text, `default of ${module}`]] : []),
    ...(namedBindings?.name ? [[namedBindings.name.text, `* of ${module}`]] : []),
    ...named.map((element) => [element.name.text, `${(element.propertyName ?? element.name).text} of ${module}`]),
  ];
}

function commentsOf(statement, file) {
  const found = new Map();
  const visit = (node) => {
    if (ts.isJsxText(node) || ts.isJSDoc(node)) return;
    const children = node.getChildren(file);
    if (children.length > 0 && node !== file.endOfFileToken) return children.forEach(visit);
    if (node.kind === ts.SyntaxKind.SyntaxList) return;
    const trivia = file.text.slice(node.pos, node.getStart(file));
    for (const match of trivia.matchAll(/\/\/.*|\/\*[^]*?\*\//g)) found.set(node.pos + match.index, match[0]);
  };
  visit(statement);
  return [...found.values()].map((comment) => `comment ${wordsOf(comment).join(" ")}`).sort();
}

function tokensOf(statement, { spell, classLists }) {
  function classList(strings) {
    const classes = strings.flatMap(({ text }) => wordsOf(text)).map(spell);
    classLists.push(classes);
    return [...new Set(classes)].sort().map((name) => `class ${name}`);
  }

  /** Members may stand in any order, but none may cross a spread. */
  function members(nodes, place) {
    const runs = [[]];
    for (const node of nodes) {
      if (isSpread(node)) runs.push([["operator ...", ...read(node, place)]], []);
      else runs.at(-1).push(read(node, place));
    }
    return runs.flatMap((run) => run.sort((a, b) => a.join().localeCompare(b.join()))).flat();
  }

  /** `place` is "classes" where a string is a list of classes, and "code" elsewhere. */
  function read(node, place) {
    if (ts.isParenthesizedExpression(node)) return read(node.expression, place);
    if (ts.isParenthesizedTypeNode(node)) return read(node.type, place);
    if (ts.isJsxExpression(node)) return !node.expression || node.expression.text === " " ? [] : read(node.expression, place);
    if (ts.isJsxText(node)) return wordsOf(node.text).map((word) => `text ${word}`);
    if (ts.isJsxClosingElement(node) || ts.isEmptyStatement(node)) return [];
    if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) {
      return place === "classes" ? classList([node]) : [`string ${node.text}`];
    }
    if (ts.isIdentifier(node) || ts.isNumericLiteral(node) || ts.isRegularExpressionLiteral(node)) return [`name ${node.text}`];
    if (ts.isJsxAttribute(node)) {
      const name = node.name.getText();
      const value = node.initializer ? read(node.initializer, /classNames?$/i.test(name) ? "classes" : "code") : [];
      return [`prop ${name}`, ...value];
    }
    if (ts.isPropertyAssignment(node) && node.name.text) return [`key ${node.name.text}`, ...read(node.initializer, place)];
    if (ts.isCallExpression(node) && CLASS_HELPERS.has(node.expression.text)) {
      const others = node.arguments.filter((argument) => !ts.isStringLiteralLike(argument));
      const classes = classList(node.arguments.filter(ts.isStringLiteralLike));
      return [`name ${node.expression.text}`, "(", ...classes, ...others.flatMap((other) => read(other, "classes")), ")"];
    }
    if (ts.isToken(node)) return [`operator ${node.getText()}`];
    const children = [];
    ts.forEachChild(node, (child) => void children.push(child));
    const isUnordered = ts.isJsxAttributes(node) || ts.isObjectLiteralExpression(node) || ts.isObjectBindingPattern(node);
    const inside = isUnordered ? members(children, place) : children.flatMap((child) => read(child, place));
    const operator = typeof node.operator === "number" ? [`operator ${ts.tokenToString(node.operator)}`] : [];
    return [`(${node.kind}`, ...operator, ...inside, ")"];
  }

  return read(statement, "code");
}
