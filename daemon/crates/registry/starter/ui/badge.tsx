import { Children, type ComponentProps } from "react";

import { cn } from "@/lib/utils";

export interface BadgeProps extends ComponentProps<"span"> {
  /** The colour. Let the text carry the meaning too, for readers who cannot tell the colours apart. */
  variant?: "neutral" | "primary" | "outline" | "success" | "warning" | "destructive";
  /** Puts a dot before the text, as for a live status. */
  dot?: boolean;
  /** Classes that win over the badge's own. */
  className?: string;
}

const variants = {
  neutral: "border-transparent bg-secondary text-secondary-foreground",
  primary: "border-transparent bg-primary text-primary-foreground",
  outline: "border-border text-foreground",
  success: "border-success/25 bg-success/10 text-success",
  warning: "border-warning/25 bg-warning/10 text-warning",
  destructive: "border-destructive/25 bg-destructive/10 text-destructive",
};

/** A short status, count or category. */
export function Badge({ variant = "neutral", dot = false, className, children, ...props }: BadgeProps) {
  // A word that fits no phone may break anywhere. Any other stays whole, even in a tight row.
  const hasLongWord = /\S{20}/.test(Children.toArray(children).join(" "));
  return (
    <span
      className={cn(
        "inline-flex w-fit max-w-full shrink-0 items-center gap-1.5 rounded-xl border px-2.5 py-0.5 text-xs font-medium *:min-w-0",
        hasLongWord ? "wrap-anywhere" : "wrap-break-word",
        variants[variant],
        className,
      )}
      {...props}
    >
      {dot && <span aria-hidden className="size-1.5 shrink-0 rounded-full bg-current" />}
      {children}
    </span>
  );
}
