import type { ComponentProps, ReactNode } from "react";

import { cn } from "@/lib/utils";

export interface AlertProps extends Omit<ComponentProps<"div">, "title"> {
  /** The colour and the icon. A screen reader interrupts for `warning` and `destructive`, and waits for the others. */
  variant?: "info" | "success" | "warning" | "destructive";
  /** The point in a few words, above the children. */
  title?: ReactNode;
  /** Classes that win over the alert's own. */
  className?: string;
}

const circle = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15Z";
const triangle = "M8.7 3.7 2.3 14.8A1.5 1.5 0 0 0 3.6 17h12.8a1.5 1.5 0 0 0 1.3-2.2L11.3 3.7a1.5 1.5 0 0 0-2.6 0Z";

const variants = {
  info: { role: "status", icon: `${circle}M10 9.5v4M10 6.6v.1`, colors: "border-primary/25 bg-primary/6 text-primary" },
  success: {
    role: "status",
    icon: `${circle}M7 10.2l2.1 2.1L13 8`,
    colors: "border-success/25 bg-success/6 text-success",
  },
  warning: {
    role: "alert",
    icon: `${triangle}M10 7.8v3.2M10 13.8v.1`,
    colors: "border-warning/25 bg-warning/6 text-warning",
  },
  destructive: {
    role: "alert",
    icon: `${circle}M7.6 7.6l4.8 4.8M12.4 7.6l-4.8 4.8`,
    colors: "border-destructive/25 bg-destructive/6 text-destructive",
  },
};

/** A message in the flow of the page that the reader should not miss. */
export function Alert({ variant = "info", title, className, children, ...props }: AlertProps) {
  const { role, icon, colors } = variants[variant];
  return (
    <div
      role={role}
      className={cn("flex gap-3 rounded-(--radius) border px-4 py-3 text-sm", colors, className)}
      {...props}
    >
      <svg
        viewBox="0 0 20 20"
        fill="none"
        stroke="currentColor"
        strokeWidth="1.6"
        strokeLinecap="round"
        strokeLinejoin="round"
        aria-hidden
        className="size-5 shrink-0"
      >
        <path d={icon} />
      </svg>
      <div className="grid min-w-0 grid-cols-1 gap-0.5 wrap-anywhere text-foreground">
        {title && <div className="font-medium">{title}</div>}
        {children && <div className={cn(title && "text-muted-foreground")}>{children}</div>}
      </div>
    </div>
  );
}
