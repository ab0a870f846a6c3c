"use client";

import { Switch as BaseSwitch } from "@base-ui/react/switch";

import { useResettable } from "@/components/wensity/form";
import { cn } from "@/lib/utils";

export interface SwitchProps extends Omit<BaseSwitch.Root.Props, "className" | "children"> {
  /** Whether it is on, when you hold the state. */
  checked?: boolean;
  /** Whether it starts on, when it holds its own state. */
  defaultChecked?: boolean;
  /** Called when it is turned on or off. */
  onCheckedChange?: (checked: boolean) => void;
  /** The name under which it is submitted. */
  name?: string;
  /** Ignores presses and leaves the tab order. */
  disabled?: boolean;
  /** Classes that win over the switch's own. */
  className?: string;
}

/** Turns a setting on or off, with effect at once. */
export function Switch({
  checked,
  defaultChecked = false,
  onCheckedChange,
  inputRef,
  className,
  ...props
}: SwitchProps) {
  const [ownChecked, setOwnChecked, ownInputRef] = useResettable(defaultChecked, inputRef);
  const change: BaseSwitch.Root.Props["onCheckedChange"] = onCheckedChange;
  return (
    <BaseSwitch.Root
      checked={checked ?? ownChecked}
      onCheckedChange={(next, details) => {
        change?.(next, details);
        if (!details.isCanceled) setOwnChecked(next);
      }}
      inputRef={ownInputRef}
      className={cn(
        "relative inline-flex h-5 w-9 shrink-0 cursor-pointer items-center rounded-full border border-transparent bg-input p-px",
        "after:absolute after:-inset-1 data-checked:bg-primary motion-safe:transition-colors",
        "outline-offset-2 outline-ring focus-visible:outline-2 data-disabled:cursor-not-allowed data-disabled:opacity-55",
        className,
      )}
      {...props}
    >
      <BaseSwitch.Thumb className="size-4 rounded-full border border-transparent bg-background shadow-sm data-checked:translate-x-4 motion-safe:transition-transform rtl:data-checked:-translate-x-4" />
    </BaseSwitch.Root>
  );
}
