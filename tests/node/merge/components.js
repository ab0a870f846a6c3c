// Files of look-alike components, printed from a model. The user's edits and the registry's changes are separate fields
// of the model, so printing it with both gives the one right merge.

export const PLAIN_EDITS = ["class", "prop", "statement", "comment"];
export const USES = ["variable", "parameter", "rest", "declaration", "import", "ref"].map((name) => `use ${name}`);
export const CHANGES = [
  "shuffle",
  "rename declaration",
  "rename variable",
  "rename parameter",
  "wrap",
  "drop forwardRef",
  "drop import",
  "change class",
];

const NAMES = ["Header", "Title", "Content", "Footer", "Action", "Media"];

/** The same numbers in [0, 1) for the same seed. */
export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return { next, pick: (list) => list[Math.floor(next() * list.length)] };
}

/** `size` components and one table of variants. Each has one of `edits`, and each of `changes` reaches most of them. */
export function model(random, { size, edits, changes }) {
  const usesForwardRef = changes.includes("drop forwardRef") || random.next() < 0.3;
  const possible = edits.filter((edit) => usesForwardRef || edit !== "use ref");
  const declarations = Array.from({ length: size + 1 }, (_, id) => ({
    id,
    edit: random.pick(id === size ? ["class", "prop", "comment"] : possible),
    isEditOnRoot: random.next() < 0.5,
    changes: changes.filter(() => random.next() < 0.7),
    place: changes.includes("shuffle") ? random.next() : id,
  }));
  return { declarations, usesForwardRef, hasSlots: random.next() < 0.5 };
}

/** The three versions of a model's file, and their right merge. */
export function versionsOf(file) {
  const unedited = (declaration) => ({ ...declaration, edit: undefined });
  const unchanged = (declaration) => ({ ...declaration, changes: [], place: declaration.id });
  return {
    base: print(file, file.declarations.map(unedited).map(unchanged)),
    ours: print(file, file.declarations.map(unchanged)),
    theirs: print(file, file.declarations.map(unedited)),
    wanted: print(file, file.declarations),
  };
}

function print(file, declarations) {
  const table = declarations.at(-1);
  const nameOf = ({ id, changes }) => {
    const family = changes.includes("rename declaration") ? "Panel" : "Card";
    return id === table.id ? `${family.toLowerCase()}Variants` : `${family}${NAMES[id] ?? `Part${id}`}`;
  };
  const ordered = declarations.toSorted((a, b) => a.place - b.place);
  const texts = ordered.map((declaration) => {
    if (declaration === table) return variants(table, nameOf(table));
    const neighbour = declarations[(declaration.id + 1) % table.id];
    return component(file, declaration, { own: nameOf(declaration), table: nameOf(table), neighbour: nameOf(neighbour) });
  });
  const body = texts.join("\n\n");
  return `"use client"

import * as React from "react"
import { cva } from "class-variance-authority"
${body.includes("clsx(") ? 'import { clsx } from "clsx"\n' : ""}
import { cn } from "@/lib/utils"

${body}

export {
${ordered.map((declaration) => `  ${nameOf(declaration)},`).join("\n")}
}
`;
}

const lines = (...all) => all.flat().filter(Boolean).join("\n");
const indented = (all) => all.filter(Boolean).map((line) => `  ${line}`);

function variants({ id, edit, changes }, name) {
  return lines(
    edit === "comment" && `// mark ${id}`,
    `const ${name} = cva("rounded-md ${changes.includes("change class") ? "border-2" : "border"}", {`,
    "  variants: {",
    "    tone: {",
    `      plain: "bg-muted${edit === "class" ? ` z-[${id}]` : ""}",`,
    edit === "prop" && `      mark${id}: "bg-accent",`,
    '      loud: "bg-primary",',
    "    },",
    "  },",
    "})",
  );
}

function component({ usesForwardRef, hasSlots }, { id, edit, isEditOnRoot, changes }, names) {
  const has = (change) => changes.includes(change);
  const forwardsRef = usesForwardRef && !has("drop forwardRef");
  const variable = has("rename variable") ? "caption" : "label";
  const parameter = has("rename parameter") ? "heading" : "title";
  const rest = has("rename parameter") ? "others" : "props";
  const marked = {
    prop: `"${id}"`,
    "use variable": `{${variable}}`,
    "use parameter": `{${parameter}}`,
    "use rest": `{${rest}.id}`,
    "use declaration": `{typeof ${names.neighbour}}`,
    "use import": `{clsx("mark-${id}")}`,
    "use ref": "{typeof ref}",
  }[edit];
  const mark = { prop: marked ? ` data-mark-${id}=${marked}` : "", class: edit === "class" ? ` z-[${id}]` : "" };
  const none = { prop: "", class: "" };
  const onRoot = isEditOnRoot ? mark : none;
  const onChild = isEditOnRoot ? none : mark;

  const element = [
    "<div",
    ...indented([
      forwardsRef && "ref={ref}",
      hasSlots && `data-slot="part-${id}"`,
      `className={cn("flex order-${id + 1} ${has("change class") ? "gap-3" : "gap-2"}${onRoot.class}", ${names.table}(), className)}`,
      onRoot.prop.trim(),
      `{...${rest}}`,
    ]),
    ">",
    `  <span className="truncate${onChild.class}"${onChild.prop}>{${variable}}</span>`,
    "</div>",
  ];
  const body = indented([
    `const ${variable} = ${has("drop import") ? "String" : "clsx"}(${parameter})`,
    edit === "statement" && `console.debug("mark ${id}")`,
    edit === "comment" && `// mark ${id}`,
    "return (",
    ...indented(has("wrap") ? ['<div className="relative">', ...indented(element), "</div>"] : element),
    ")",
  ]);
  const props = `{ className, ${parameter === "title" ? "title" : `title: ${parameter}`}, ...${rest} }`;
  if (!forwardsRef) return lines(`function ${names.own}(${props}: React.ComponentProps<"div">) {`, body, "}");
  return lines(
    `const ${names.own} = React.forwardRef<`,
    "  HTMLDivElement,",
    "  React.HTMLAttributes<HTMLDivElement>",
    `>((${props}, ref) => {`,
    body,
    "})",
    `${names.own}.displayName = "${names.own}"`,
  );
}
