import { Children, forwardRef, isValidElement, type ComponentPropsWithoutRef, type ReactNode } from "react";

import { cn } from "@/lib/utils";

export interface LabelProps extends ComponentPropsWithoutRef<"label"> {
  /** The `id` of the control. Leave it out when the label wraps the control. */
  htmlFor?: string;
  /** Adds an asterisk for the eye. Set `required` on the control too, which is what a screen reader announces. */
  required?: boolean;
  /** Classes that win over the label's own. */
  className?: string;
}

/** Names a form control, and passes clicks on to it. */
export const Label = forwardRef<HTMLLabelElement, LabelProps>(function Label(
  { htmlFor, required = false, className, children, ...props },
  ref,
) {
  const parts = Children.toArray(children);
  // Each part of a flex row is a column, so the text and the links in it go into one.
  const hasText = parts.some((part) => !isValidElement(part) || (typeof part.type !== "string" && isText(part)));
  const start = hasText ? parts.findIndex(isText) : parts.length;
  const after = parts.findIndex((part, index) => index > start && !isText(part));
  const end = after < 0 ? parts.length : after;
  const asterisk = required && (
    <span aria-hidden className={cn("text-destructive", hasText ? "ms-1" : "-ms-1")}>
      *
    </span>
  );
  return (
    <label
      ref={ref}
      htmlFor={htmlFor}
      className={cn(
        "inline-flex w-fit max-w-full items-center gap-2 text-sm font-medium text-foreground select-none data-disabled:opacity-55",
        // A word that fits no phone may break anywhere. Any other stays whole, even in a tight row.
        /\S{20}/.test(parts.join(" ")) ? "wrap-anywhere" : "wrap-break-word",
        className,
      )}
      {...props}
    >
      {parts.slice(0, start)}
      {hasText ? (
        <span className="min-w-0">
          {parts.slice(start, end)}
          {asterisk}
        </span>
      ) : (
        asterisk
      )}
      {parts.slice(end)}
    </label>
  );
});

/** Words, or an element around some, such as a link. A control or an icon is not text. */
function isText(part: ReactNode) {
  if (!isValidElement<{ children?: ReactNode }>(part)) return true;
  return part.props.children !== undefined && !["svg", "select", "div", "p"].includes(part.type as string);
}
