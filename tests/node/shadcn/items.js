// A small stand-in for shadcn's own registry, written to meet every transform.

const button = String.raw`/*
 * Copyright Example Ltd. MIT licence.
 */
"use client"

import * as React from "react"
import { cva, type VariantProps } from "class-variance-authority"

import { cn } from "@/registry/STYLE/lib/utils"

const buttonVariants = cva(
  "cn-button inline-flex border pl-3 text-left ring-offset-background [&_svg:not([class*='size-'])]:size-4",
  {
    variants: {
      tone: {
        solid: "bg-primary text-primary-foreground hover:bg-primary/90",
        quiet: "-ml-1 rounded-l-md border-r bg-background",
      },
    },
    compoundVariants: [{ tone: "quiet", class: "mr-2" }],
    defaultVariants: { tone: "solid" },
  }
)

/** What a button takes. */
interface ButtonProps extends React.ComponentProps<"button">, VariantProps<typeof buttonVariants> {
  asChild?: boolean
  render?: React.ReactElement
  nativeButton?: boolean
}

// The one button.
function Button({ className, tone, ...props }: ButtonProps) {
  return <button className={cn(buttonVariants({ tone }), tone === "quiet" && "pr-1", className)} {...props} />
}

export { Button, buttonVariants, type ButtonProps }
`;

const menu = String.raw`"use client"

import * as React from "react"

import { useOpen } from "@/registry/STYLE/hooks/use-open"
import { cn } from "@/registry/STYLE/lib/utils"
import { Button } from "@/registry/STYLE/ui/button"
import { IconPlaceholder } from "@/app/(create)/components/icon-placeholder"

export function ContextMenuContent({ side = "right", className }: { side?: string; className?: string }) {
  const [open] = useOpen<boolean>(false)
  return (
    <div
      data-side={side}
      className={cn(
        "cn-menu-target cn-menu-translucent z-50 origin-left space-x-2 bg-popover p-1 data-[side=left]:right-0",
        open ? "translate-x-1/2" : "left-2",
        className
      )}
    >
      <h2 className="cn-font-heading text-sm">Menu</h2>
      <Button asChild tone="quiet">
        <a href="/" style={{ order: 1 } as React.CSSProperties}>
          <IconPlaceholder
            lucide="ChevronRightIcon"
            tabler="IconChevronRight"
            hugeicons="ArrowRight01Icon"
            phosphor="CaretRightIcon"
            remixicon="RiArrowRightSLine"
            className="cn-rtl-flip ml-auto"
          /> Next
        </a>
      </Button>
      <svg className="cn-menu-mark">
        <path d="M 0 0 L 0 8 L 8 8" />
      </svg>
    </div>
  )
}
`;

const useOpen = `"use client"

import { useState } from "react"

export const useOpen = <T,>(initial: T) => useState<T>(initial!)
`;

const report = `"use client"

import dynamic from "next/dynamic"

import type { Row } from "@/registry/STYLE/blocks/report/lib/rows"
import { ContextMenuContent } from "@/registry/STYLE/ui/menu"

export { rows } from "@/registry/STYLE/blocks/report/lib/rows"

const Chart = dynamic(() => import("@/registry/STYLE/blocks/report/components/report-chart"))

export function Report({ row }: { row: Row }) {
  return <Chart label={row.label} menu={<ContextMenuContent />} />
}
`;

const page = `import { Report } from "@/registry/STYLE/blocks/report/components/report"

export default function Page() {
  return <Report row={{ label: "a" }} />
}
`;

export const utils = `import { clsx, type ClassValue } from "clsx"
import { twMerge } from "tailwind-merge"

export function cn(...inputs: ClassValue[]) {
  return twMerge(clsx(inputs))
}
`;

/** The items of one style. */
export function items(style) {
  const file = (type, path, content, target) => ({
    type: `registry:${type}`,
    path: `registry/${style}/${path}`,
    content: content.replaceAll("STYLE", style),
    target,
  });
  const item = (type, name, rest) => ({ name, type: `registry:${type}`, ...rest });
  const isV3 = style === "new-york";
  return [
    item("lib", "utils", { dependencies: ["clsx", "tailwind-merge"], files: [file("lib", "lib/utils.ts", utils)] }),
    item("hook", "use-open", { files: [file("hook", "hooks/use-open.ts", useOpen)] }),
    item("ui", "button", { dependencies: ["class-variance-authority"], files: [file("ui", "ui/button.tsx", button)] }),
    item("ui", "menu", {
      registryDependencies: ["button", "use-open"],
      devDependencies: ["tw-animate-css"],
      files: [file("ui", "ui/menu.tsx", menu)],
    }),
    item("block", "report", {
      registryDependencies: ["menu"],
      envVars: { REPORT_URL: "http://localhost:4000" },
      files: [
        file("page", "blocks/report/page.tsx", page, "app/report/page.tsx"),
        file("component", "blocks/report/components/report.tsx", report),
        file("component", "blocks/report/components/report-chart.tsx", "export default (_: object) => null\n"),
        file("lib", "blocks/report/lib/rows.ts", "export type Row = { label: string }\n\nexport const rows: Row[] = []\n"),
        file("file", "blocks/report/data.json", '{ "class": "bg-primary  bg-primary" }\n', "~/data/report.json"),
      ],
    }),
    item("component", "targets", {
      files: [
        file("component", "a/badge.tsx", "export const Badge = () => <b />\n", "@ui/extra/badge.tsx"),
        file("component", "a/chip.tsx", "export const Chip = () => <i />\n", "components/extra/chip.tsx"),
        file("lib", "a/middleware.ts", "export function middleware() {}\n", "middleware.ts"),
      ],
    }),
    item("component", "shimmer", {
      cssVars: {
        theme: isV3 ? undefined : { "animate-shimmer": "shimmer 2s infinite" },
        light: { brand: isV3 ? "20 90% 50%" : "oklch(0.6 0.2 40)" },
        dark: { brand: isV3 ? "20 90% 70%" : "oklch(0.8 0.1 40)" },
      },
      css: {
        "@keyframes shimmer": { from: { opacity: "0" }, to: { opacity: "1" } },
        "@layer components": { ".shimmer": { color: "var(--brand)", "&:hover": { opacity: "0.5" } } },
        ...(!isV3 && { "@utility no-bar": { "scrollbar-width": "none" }, '@import "tw-animate-css"': {} }),
      },
      tailwind: isV3 ? { config: { theme: { extend: { animation: { shimmer: "shimmer 2s infinite" } } } } } : undefined,
    }),
    ...(isV3
      ? []
      : [
          item("font", "font-heading-lora", {
            font: {
              family: "'Lora Variable', serif",
              provider: "google",
              import: "Lora",
              variable: "--font-heading",
              subsets: ["latin"],
              dependency: "@fontsource-variable/lora",
            },
          }),
        ]),
  ];
}

const palette = (background, foreground) => ({
  background,
  popover: background,
  primary: foreground,
  "primary-foreground": background,
  border: "slate-400",
});

/** `colors/slate.json` */
export const baseColor = {
  inlineColors: { light: palette("white", "slate-900"), dark: palette("slate-950", "slate-50") },
  cssVars: { light: {}, dark: {} },
  inlineColorsTemplate: "",
  cssVarsTemplate: "",
};
