"use client";

import { Field } from "@base-ui/react/field";
import { forwardRef, type ComponentPropsWithoutRef } from "react";

import { cn } from "@/lib/utils";

export interface TextareaProps extends ComponentPropsWithoutRef<"textarea"> {
  /** Grows with its text, in browsers that support `field-sizing`. Turn it off to size by `rows`. */
  autoGrow?: boolean;
  /** Classes that win over the textarea's own. */
  className?: string;
}

/** Several lines of text. Inside a `Field` it is labelled and validated with no ids to wire up. */
export const Textarea = forwardRef<HTMLTextAreaElement, TextareaProps>(function Textarea(
  { autoGrow = true, className, id, name, value, defaultValue, disabled, ...props },
  ref,
) {
  return (
    <Field.Control
      ref={ref}
      id={id}
      name={name}
      value={value}
      defaultValue={defaultValue}
      disabled={disabled}
      render={<textarea {...props} />}
      className={cn(
        "block w-full min-w-0 rounded-(--radius) border border-input bg-background px-3 py-2 text-base wrap-anywhere text-foreground sm:text-sm",
        "-outline-offset-1 outline-ring placeholder:text-muted-foreground focus-visible:outline-2",
        "disabled:cursor-not-allowed disabled:bg-muted disabled:opacity-55",
        "aria-invalid:border-destructive aria-invalid:outline-destructive",
        autoGrow && "field-sizing-content max-h-80 min-h-20",
        className,
      )}
    />
  );
});
