// What TypeScript's own checker says that each exported component takes.
import ts from "typescript"

const OPTIONS = {
  strict: true,
  skipLibCheck: true,
  jsx: ts.JsxEmit.ReactJSX,
  module: ts.ModuleKind.Preserve,
  target: ts.ScriptTarget.ESNext,
  types: [],
}

const fileOf = (declaration) => declaration.getSourceFile().fileName

/** A package declares it, and it is no attribute of the DOM, which React's types and React Aria's list. */
function isInherited(prop) {
  const isOfAPackage = (declaration) =>
    fileOf(declaration).includes("/node_modules/") &&
    !/\/(@types\/react|typescript)\/|@react-types\/shared\/src\/dom/.test(fileOf(declaration))
  return prop.declarations?.some(isOfAPackage)
}

/** By file, then by component: the names of the props that it has from packages. */
export function inheritedProps(project, files) {
  const program = ts.createProgram(files, { ...OPTIONS, paths: { "@/*": [`${project}/src/*`] } })
  const checker = program.getTypeChecker()
  const propsOf = (component) => {
    const parameter = checker.getTypeOfSymbol(component).getCallSignatures()[0]?.parameters[0]
    const type = parameter && checker.getTypeOfSymbol(parameter)
    const members = type?.isUnion() ? type.types : [type].filter(Boolean)
    const props = members.flatMap((member) => checker.getPropertiesOfType(member))
    return new Set(props.filter(isInherited).map(({ name }) => name))
  }
  const components = (file) => {
    const exports = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
    return new Map(exports.filter(({ name }) => /^[A-Z]/.test(name)).map((it) => [it.name, propsOf(it)]))
  }
  return new Map(files.map((file) => [file, components(file)]))
}

/** The props of `component` in a result of `wensity_get_item`. */
export function listedProps(docs, component) {
  const parts = [{ name: docs.component, props: docs.props }, ...docs.subparts]
  return parts.find(({ name }) => name === component)?.props ?? []
}
