"use client";

import { Checkbox as BaseCheckbox } from "@base-ui/react/checkbox";

import { useResettable } from "@/components/wensity/form";
import { cn } from "@/lib/utils";

export interface CheckboxProps extends Omit<BaseCheckbox.Root.Props, "className" | "children"> {
  /** Whether it is ticked, when you hold the state. */
  checked?: boolean;
  /** Whether it starts ticked, when it holds its own state. */
  defaultChecked?: boolean;
  /** Called when it is ticked or cleared. */
  onCheckedChange?: (checked: boolean) => void;
  /** Shows a dash, for a group of which only some are ticked. */
  indeterminate?: boolean;
  /** The name under which it is submitted. */
  name?: string;
  /** Ignores presses and leaves the tab order. */
  disabled?: boolean;
  /** Classes that win over the checkbox's own. */
  className?: string;
}

/** A yes or no that is submitted with a form. */
export function Checkbox({
  checked,
  defaultChecked = false,
  onCheckedChange,
  indeterminate = false,
  inputRef,
  className,
  ...props
}: CheckboxProps) {
  const [ownChecked, setOwnChecked, ownInputRef] = useResettable(defaultChecked, inputRef);
  const change: BaseCheckbox.Root.Props["onCheckedChange"] = onCheckedChange;
  return (
    <BaseCheckbox.Root
      checked={checked ?? ownChecked}
      onCheckedChange={(next, details) => {
        change?.(next, details);
        if (!details.isCanceled) setOwnChecked(next);
      }}
      inputRef={ownInputRef}
      indeterminate={indeterminate}
      className={cn(
        "relative inline-flex size-4.5 shrink-0 cursor-pointer items-center justify-center rounded-[calc(var(--radius)*0.6)]",
        "border border-input bg-background text-primary-foreground after:absolute after:-inset-1 motion-safe:transition-colors",
        "data-checked:border-primary data-checked:bg-primary data-indeterminate:border-primary data-indeterminate:bg-primary",
        "outline-offset-2 outline-ring focus-visible:outline-2 aria-invalid:border-destructive",
        "data-disabled:cursor-not-allowed data-disabled:opacity-55",
        className,
      )}
      {...props}
    >
      <BaseCheckbox.Indicator>
        <svg
          viewBox="0 0 16 16"
          fill="none"
          stroke="currentColor"
          strokeWidth="2.25"
          strokeLinecap="round"
          strokeLinejoin="round"
          aria-hidden
          className="size-3.5"
        >
          <path d={indeterminate ? "M4 8h8" : "m3.5 8.5 3 3 6-7"} />
        </svg>
      </BaseCheckbox.Indicator>
    </BaseCheckbox.Root>
  );
}
