import { Button as BaseButton } from "@base-ui/react/button";
import { cva } from "class-variance-authority";
import { Children, forwardRef } from "react";

import { cn } from "@/lib/utils";

/** The button's classes, for a link that should look like one. */
export const buttonVariants = cva(
  [
    "inline-flex max-w-full cursor-pointer items-center justify-center gap-2 rounded-(--radius) border sm:shrink-0",
    "text-center text-sm font-medium wrap-break-word select-none motion-safe:transition motion-safe:active:translate-y-px",
    "outline-offset-2 outline-ring focus-visible:outline-2 data-disabled:pointer-events-none data-disabled:opacity-55",
    "*:min-w-0 [&_svg]:size-4 [&_svg]:shrink-0",
  ],
  {
    variants: {
      variant: {
        primary: "border-transparent bg-primary text-primary-foreground shadow-xs hover:bg-primary/90",
        secondary: "border-transparent bg-secondary text-secondary-foreground hover:bg-secondary/70",
        outline: "border-border text-foreground shadow-xs hover:bg-accent hover:text-accent-foreground",
        ghost: "border-transparent text-foreground hover:bg-accent hover:text-accent-foreground",
        destructive: "border-transparent bg-destructive text-destructive-foreground shadow-xs hover:bg-destructive/90",
      },
      size: {
        sm: "h-fit min-h-8 px-3 py-1",
        md: "h-fit min-h-9 px-4 py-1.5",
        lg: "h-fit min-h-11 px-5 py-2 text-base",
        icon: "size-9 shrink-0",
      },
    },
    defaultVariants: { variant: "primary", size: "md" },
  },
);

export interface ButtonProps extends Omit<BaseButton.Props, "className" | "ref"> {
  /** How much attention the action asks for. Keep to one `primary` button in a view. */
  variant?: "primary" | "secondary" | "outline" | "ghost" | "destructive";
  /** Height and padding. `icon` is square, and needs an `aria-label`. */
  size?: "sm" | "md" | "lg" | "icon";
  /** What the button does in a form. */
  type?: "button" | "submit" | "reset";
  /** Shows a spinner and ignores presses, without losing keyboard focus. */
  loading?: boolean;
  /** Ignores presses and leaves the tab order. */
  disabled?: boolean;
  /** Classes that win over the button's own. */
  className?: string;
}

/** Starts an action or submits a form. */
export const Button = forwardRef<HTMLButtonElement, ButtonProps>(function Button(
  {
    variant = "primary",
    size = "md",
    type = "button",
    loading = false,
    disabled = false,
    className,
    children,
    ...props
  },
  ref,
) {
  // A word that fits no phone may break anywhere. Any other stays whole, even in a tight row.
  const hasLongWord = /\S{20}/.test(Children.toArray(children).join(" "));
  const hasOwnHeight = /(^|[\s:])(h|size)-/.test(className ?? "");
  return (
    <BaseButton
      ref={ref}
      type={type}
      disabled={disabled || loading}
      focusableWhenDisabled={loading}
      aria-busy={loading || undefined}
      className={cn(
        buttonVariants({ variant, size }),
        hasLongWord && "wrap-anywhere",
        hasOwnHeight && "min-h-0 py-0",
        className,
      )}
      {...props}
    >
      {loading && (
        <svg
          viewBox="0 0 16 16"
          fill="none"
          stroke="currentColor"
          strokeWidth="2"
          aria-hidden
          className="motion-safe:animate-spin"
        >
          <circle cx="8" cy="8" r="6" opacity="0.3" />
          <path d="M8 2a6 6 0 0 1 6 6" strokeLinecap="round" />
        </svg>
      )}
      {children}
    </BaseButton>
  );
});
