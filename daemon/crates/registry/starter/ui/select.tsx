"use client";

import { Select as BaseSelect } from "@base-ui/react/select";
import type { ReactNode } from "react";

import { useResettable } from "@/components/wensity/form";
import { cn } from "@/lib/utils";

export interface SelectOption {
  value: string;
  label: ReactNode;
  disabled?: boolean;
}

export interface SelectProps extends Omit<
  BaseSelect.Trigger.Props,
  "className" | "children" | "value" | "defaultValue"
> {
  /** The choices, as `{ value, label, disabled? }`. */
  options: readonly SelectOption[];
  /** The chosen value, or `null` for none, when you hold the state. */
  value?: string | null;
  /** The value chosen at first, when it holds its own state. */
  defaultValue?: string;
  /** Called with the value of the option that was chosen. */
  onValueChange?: (value: string) => void;
  /** Shown while nothing is chosen. */
  placeholder?: string;
  /** The name under which the value is submitted. */
  name?: string;
  /** Stops a form from being submitted until something is chosen. */
  required?: boolean;
  /** Ignores presses and leaves the tab order. */
  disabled?: boolean;
  /** Classes for the closed control, which win over its own. */
  className?: string;
}

/** Picks one of a short list, by pointer, arrow keys or typing. */
export function Select({
  options,
  value,
  defaultValue,
  onValueChange,
  placeholder = "Select…",
  name,
  form,
  required = false,
  disabled = false,
  className,
  ...props
}: SelectProps) {
  const [ownValue, setOwnValue, inputRef] = useResettable(defaultValue ?? null);
  const hasOwnHeight = /(^|[\s:])h-/.test(className ?? "");
  return (
    <BaseSelect.Root
      items={options}
      value={value === undefined ? ownValue : value}
      onValueChange={(next) => {
        setOwnValue(next);
        if (next !== null) onValueChange?.(next);
      }}
      inputRef={inputRef}
      name={name}
      form={form}
      required={required}
      disabled={disabled}
    >
      <BaseSelect.Trigger
        className={cn(
          "flex h-fit w-full min-w-0 cursor-pointer items-center justify-between gap-2 rounded-(--radius) border border-input",
          "bg-background px-3 text-start text-base text-foreground select-none data-placeholder:text-muted-foreground sm:text-sm",
          "-outline-offset-1 outline-ring focus-visible:outline-2 aria-invalid:border-destructive aria-invalid:outline-destructive",
          "data-disabled:cursor-not-allowed data-disabled:bg-muted data-disabled:opacity-55",
          !hasOwnHeight && "min-h-9 py-1",
          className,
        )}
        {...props}
      >
        <BaseSelect.Value placeholder={placeholder} className="min-w-0 wrap-anywhere" />
        <BaseSelect.Icon className="text-muted-foreground">
          <Glyph path="m5 6 3-3 3 3M5 10l3 3 3-3" />
        </BaseSelect.Icon>
      </BaseSelect.Trigger>
      <BaseSelect.Portal>
        <BaseSelect.Positioner alignItemWithTrigger={false} sideOffset={6} className="z-50 outline-none">
          <BaseSelect.Popup
            className={cn(
              "max-h-[min(20rem,var(--available-height))] min-w-(--anchor-width) origin-(--transform-origin) overflow-y-auto",
              "max-w-(--available-width) rounded-(--radius) border border-border bg-popover p-1 text-popover-foreground shadow-lg outline-none",
              "data-ending-style:opacity-0 data-starting-style:scale-98 data-starting-style:opacity-0 motion-safe:transition",
            )}
          >
            {options.map((option) => (
              <BaseSelect.Item
                key={option.value}
                value={option.value}
                disabled={option.disabled}
                className={cn(
                  "flex cursor-pointer items-center justify-between gap-4 rounded-[calc(var(--radius)*0.6)] px-2 py-1.5 text-sm select-none",
                  "data-highlighted:outline-hidden data-highlighted:bg-primary data-highlighted:text-primary-foreground",
                  "data-disabled:cursor-not-allowed data-disabled:opacity-55",
                )}
              >
                <BaseSelect.ItemText className="min-w-0 wrap-anywhere">{option.label}</BaseSelect.ItemText>
                <BaseSelect.ItemIndicator>
                  <Glyph path="m3.5 8.5 3 3 6-7" />
                </BaseSelect.ItemIndicator>
              </BaseSelect.Item>
            ))}
          </BaseSelect.Popup>
        </BaseSelect.Positioner>
      </BaseSelect.Portal>
    </BaseSelect.Root>
  );
}

function Glyph({ path }: { path: string }) {
  return (
    <svg
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.5"
      strokeLinecap="round"
      strokeLinejoin="round"
      aria-hidden
      className="size-4"
    >
      <path d={path} />
    </svg>
  );
}
