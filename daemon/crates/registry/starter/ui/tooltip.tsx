"use client";

import { Tooltip as BaseTooltip } from "@base-ui/react/tooltip";
import type { ReactElement, ReactNode } from "react";

import { cn } from "@/lib/utils";

export interface TooltipProps {
  /** The hint. Touch screens and screen readers do not get it, so give the child its own text or `aria-label`. */
  content: ReactNode;
  /** The one focusable element that the hint is about. */
  children: ReactElement;
  /** Where the hint goes, if there is room. */
  side?: "top" | "right" | "bottom" | "left";
  /** Milliseconds of hovering before it shows. Keyboard focus shows it at once. */
  delay?: number;
  /** Classes that win over the hint's own. */
  className?: string;
}

/** A short hint that shows on hover and on keyboard focus. */
export function Tooltip({ content, children, side = "top", delay = 400, className }: TooltipProps) {
  return (
    <BaseTooltip.Root>
      <BaseTooltip.Trigger delay={delay} render={children} />
      <BaseTooltip.Portal>
        <BaseTooltip.Positioner side={side} sideOffset={6} className="z-50">
          <BaseTooltip.Popup
            className={cn(
              "max-w-64 origin-(--transform-origin) rounded-[calc(var(--radius)*0.75)] border border-transparent bg-foreground px-2.5 py-1",
              "text-xs font-medium wrap-anywhere text-background shadow-md data-instant:transition-none motion-safe:transition",
              "data-ending-style:opacity-0 data-starting-style:scale-95 data-starting-style:opacity-0",
              className,
            )}
          >
            {content}
          </BaseTooltip.Popup>
        </BaseTooltip.Positioner>
      </BaseTooltip.Portal>
    </BaseTooltip.Root>
  );
}
