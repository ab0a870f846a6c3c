import type { ComponentProps } from "react";

import { cn } from "@/lib/utils";

export interface CardProps extends ComponentProps<"div"> {
  /** The space around and between the card's parts. */
  size?: "sm" | "md";
  /** Classes that win over the card's own. */
  className?: string;
}

/** A surface for content and actions about one subject. */
export function Card({ size = "md", className, ...props }: CardProps) {
  return (
    <div
      className={cn(
        "flex min-w-0 flex-col rounded-[calc(var(--radius)*1.5)] border border-border bg-card wrap-break-word text-card-foreground shadow-xs",
        size === "sm" ? "gap-3 p-4" : "gap-5 p-6",
        className,
      )}
      {...props}
    />
  );
}

/** Holds the title and the description. */
export function CardHeader({ className, ...props }: ComponentProps<"div">) {
  return <div className={cn("grid grid-cols-1 gap-1", className)} {...props} />;
}

export interface CardTitleProps extends ComponentProps<"h3"> {
  /** The heading level that fits the page's outline. */
  as?: "h1" | "h2" | "h3" | "h4";
}

/** The card's heading. */
export function CardTitle({ as: Heading = "h3", className, ...props }: CardTitleProps) {
  return <Heading className={cn("text-base font-semibold tracking-tight wrap-anywhere", className)} {...props} />;
}

/** A quieter line under the title. */
export function CardDescription({ className, ...props }: ComponentProps<"p">) {
  return <p className={cn("text-sm wrap-anywhere text-muted-foreground", className)} {...props} />;
}

/** The card's body. */
export function CardContent({ className, ...props }: ComponentProps<"div">) {
  return <div className={cn("flex-1 text-sm not-has-[*]:wrap-anywhere", className)} {...props} />;
}

/** A row of actions at the foot of the card. */
export function CardFooter({ className, ...props }: ComponentProps<"div">) {
  return <div className={cn("flex flex-wrap items-center gap-2", className)} {...props} />;
}
