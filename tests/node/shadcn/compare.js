// Compares what shadcn and wensity wrote, and names the reason for each difference.
// Every name is a row of docs/shadcn-compatibility.md. A difference without one is `unexplained`.

import { resolveImport } from "./folders.js"
import { comments, configFacts, cssFacts, isScript, nodes, specifiers } from "./meaning.js"

/** What a plan's check adds where the items need a theme or an animation plugin that the project lacks. */
const SUPPLIED =
  /^(@import "(tw-animate-css|shadcn\/tailwind.css)"|@custom-variant dark|@layer base > |(@theme inline|:root|\.dark) > --|plugins\.\d+ = tailwindcss-animate)/

const words = (text) => text.split(/\s+/).filter(Boolean)
const unique = (list) => [...new Set(list)]
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b)
const difference = (a, b) => [...a].filter((entry) => !b.has(entry))

const PHYSICAL = { ms: "ml", me: "mr", ps: "pl", pe: "pr", s: "l", e: "r", ss: "tl", se: "tr", es: "bl", ee: "br", start: "left", end: "right" }
const physical = (word) => word.replace(/\b[a-z]+\b/g, (part) => PHYSICAL[part] ?? part)

/**
 * Reasons why two strings may differ. `fold` takes the reason out of a list of classes. `keeps` picks
 * shadcn's classes that ours must have all the same, so that doing less than shadcn never passes.
 */
const STRING_RULES = [
  {
    name: "prefix",
    applies: ({ prefix }) => prefix,
    fold: (list) => list.map((word) => word.replace(/(?<![a-z])tw[:-]/, "").replace(/['"]/g, "")).filter((word) => word && !word.startsWith("cn-")),
    keeps: (word) => /(?<![a-z])tw[:-][a-z]/.test(word) && !/tw[:-](cn-|dark$)|[[]/.test(word),
  },
  {
    name: "rtl",
    applies: ({ config }) => config?.rtl,
    fold: (list) => list.filter((word) => !word.startsWith("rtl:")).map(physical),
    keeps: (word) => (word.startsWith("rtl:") || physical(word) !== word) && !word.includes("origin-"),
  },
  {
    name: "inline-colors",
    applies: ({ cssVariables }) => cssVariables === false,
    fold: unique,
    keeps: () => false,
  },
  {
    name: "inline-dark",
    applies: ({ cssVariables }) => cssVariables === false,
    fold: (list) => unique(list).filter((word) => !/(^|:)dark:/.test(word)),
    keeps: () => false,
  },
]

function explainString(theirs, ours, settings) {
  const losesLineBreaks = settings.cssVariables === false && !theirs.includes("\n")
  const [a, b] = [words(theirs), words(losesLineBreaks ? ours.replaceAll("\n", "") : ours)]
  if (same(a, b)) return settings.cssVariables === false ? "inline-colors" : "formatting"
  const rules = STRING_RULES.filter((rule) => rule.applies(settings))
  return rules.find(({ fold, keeps }) => same(fold(a), fold(b)) && a.filter(keeps).every((word) => b.includes(word)))?.name
}

function explainNode(theirs, ours, file, run) {
  if (theirs?.kind !== ours?.kind) return undefined
  if (ours.kind === "string") return explainString(theirs.text, ours.text, run.settings)
  if (ours.kind === "text" && theirs.text.trim() === ours.text.trim() && run.settings.config?.style?.startsWith("base-")) return "render-spaces"
  if (ours.kind === "specifier") {
    const [a, b] = [resolveImport(run.theirs, run.aliases, file, theirs.text), resolveImport(run.ours, run.aliases, file, ours.text)]
    if (b && !a) return "broken-import"
    if (a && b && run.settings.app && isMoved(a, run.theirs, run.ours)) return "workspace-place"
  }
  return undefined
}

function* compareScripts(file, run) {
  const [theirs, ours] = [run.theirs.get(file), run.ours.get(file)]
  let [a, b] = [nodes(file, theirs), nodes(file, ours)]
  if (!run.settings.config?.rsc && a[1]?.text === "use client" && b[1]?.text !== "use client") {
    a = a.slice(2)
    yield ["use-client"]
  }
  const [theirComments, ourComments] = [comments(file, theirs), comments(file, ours)]
  if (difference(ourComments, theirComments).length) yield ["comments"]
  const lost = difference(theirComments, ourComments)
  if (lost.length) yield run.settings.config?.tsx === false ? ["type-comments"] : ["unexplained", `lacks ${lost}`]
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    if (same(a[index], b[index])) continue
    const reason = explainNode(a[index], b[index], file, run)
    const show = (list) => list.slice(index, index + (a[index]?.kind === b[index]?.kind ? 1 : 6)).map(({ kind, text }) => text || kind).join(" ")
    yield [reason ?? "unexplained", `\n  shadcn:  ${show(a)}\n  wensity: ${show(b)}`]
    if (a[index]?.kind !== b[index]?.kind) return
  }
}

/** The same text under the same name, in the other package of a monorepo. */
function isMoved(file, from, to) {
  const name = `/${file.split("/").at(-1)}`
  return [...to].some(([other, text]) => other.endsWith(name) && !from.has(other) && same(words(text), words(from.get(file))))
}

/** The fonts that a layout loads, with their options, and those that it puts to use. */
const fonts = (text) => text.match(/\w+ = \w+\(\{[^}]*\}\)|\w+\.variable/g)?.map((found) => found.replace(/\s/g, "").replaceAll("'", '"')).toSorted()

async function compareFile(file, run) {
  const [theirs, ours] = [run.theirs.get(file), run.ours.get(file)]
  if (theirs === ours) return [["identical"]]
  if (/lib\/utils\.[jt]s$/.test(file) && ours === run.before[file]) return [["utils"]]
  if (file.endsWith("app/layout.tsx") && fonts(ours) && same(fonts(theirs), fonts(ours))) return [["font-layout"]]
  if (run.settings.app && (theirs === undefined ? isMoved(file, run.ours, run.theirs) : ours === undefined && isMoved(file, run.theirs, run.ours))) {
    return [["workspace-place"]]
  }
  if (ours === undefined && run.ours.has(file.replace(/pages\.tsx$/, "pages/index.tsx"))) return [["pages"]]
  const isIndex = /\/index\.[jt]sx?$/.test(file)
  const inFolder = (one, other) => other.replace(/[^/]+\/(?=index\.\w+$)/, "") === one
  if (isIndex && ours === undefined && [...run.ours.keys()].some((other) => inFolder(file, other))) return [["item-folder"]]
  if (isIndex && theirs === undefined && [...run.theirs.keys()].some((other) => inFolder(other, file))) return [["item-folder"]]
  if (ours === undefined) return [["unexplained", "only shadcn wrote it"]]
  if (theirs === undefined) {
    if (run.settings.framework !== "next" && /(^|\/)(app|pages)\//.test(file)) return [["pages"]]
    const isImported = [...run.ours].some(([importer, text]) => isScript(importer) && specifiers(text).some((specifier) => resolveImport(run.ours, run.aliases, importer, specifier) === file))
    return [isImported ? ["siblings"] : ["unexplained", "only wensity wrote it"]]
  }
  const facts = file.endsWith(".css") ? cssFacts : file.includes("tailwind.config") ? configFacts : (text) => new Set(text.split("\n").filter(Boolean))
  if (isScript(file) && facts !== configFacts) {
    const reasons = [...compareScripts(file, run)]
    return reasons.length ? reasons : [["formatting"]]
  }
  const [a, b] = [await facts(theirs), await facts(ours)]
  const outsideTheme = [...a].filter((fact) => fact.startsWith("@theme inline > @keyframes") && !b.has(fact))
  for (const fact of outsideTheme) {
    a.delete(fact)
    a.add(fact.replace("@theme inline > ", ""))
  }
  const prefixed = [...b].filter((fact) => /@apply tw[:-]/.test(fact) && !a.has(fact))
  for (const fact of prefixed) {
    b.delete(fact)
    b.add(fact.replace(/@apply tw[:-]/, "@apply "))
  }
  const reasons = [
    ...prefixed.map(() => ["prefix"]),
    ...outsideTheme.map(() => [run.settings.tailwind === 3 ? "v3-keyframes" : "keyframes"]),
    ...difference(a, b).map((fact) => ["unexplained", `lacks ${fact}`]),
    ...difference(b, a).map((fact) =>
      run.hasRealItems && SUPPLIED.test(fact) ? ["supplied"] : ["unexplained", `adds ${fact}`],
    ),
  ]
  return reasons.length ? reasons : [["formatting"]]
}

/** `run` is `{ before, theirs, ours, settings, aliases, hasRealItems }`. Returns `{ file, reason, detail }` for each file that changed. */
export async function compare(run) {
  const found = []
  for (const file of unique([...run.theirs.keys(), ...run.ours.keys()])) {
    if ([run.theirs, run.ours].every((tree) => tree.get(file) === run.before[file])) continue
    for (const [reason, detail] of await compareFile(file, run)) found.push({ file, reason, detail })
  }
  return found
}
