"use client";

import { Tabs as BaseTabs } from "@base-ui/react/tabs";

import { cn } from "@/lib/utils";

export interface TabsProps extends Omit<BaseTabs.Root.Props, "className" | "orientation"> {
  /** The `value` of the open tab, when you hold the state. */
  value?: string;
  /** The `value` of the tab that is open at first, when it holds its own state. */
  defaultValue?: string;
  /** Called with the `value` of the tab that was chosen. */
  onValueChange?: (value: string) => void;
  /** Classes that win over the container's own. */
  className?: string;
}

/** Shows one of several panels at a time. */
export function Tabs({ className, ...props }: TabsProps) {
  return <BaseTabs.Root className={cn("grid grid-cols-1 gap-4", className)} {...props} />;
}

export interface TabsListProps extends Omit<BaseTabs.List.Props, "className"> {
  /** Opens a tab as soon as the arrow keys reach it. Turn it off when a panel is slow to show. */
  activateOnFocus?: boolean;
  /** Classes that win over the row's own. */
  className?: string;
}

/** The row of tabs. */
export function TabsList({ activateOnFocus = true, className, children, ...props }: TabsListProps) {
  return (
    <BaseTabs.List
      activateOnFocus={activateOnFocus}
      className={cn("relative flex gap-1 overflow-x-auto shadow-[inset_0_-1px_var(--border)]", className)}
      {...props}
    >
      {children}
      <BaseTabs.Indicator className="absolute bottom-0 left-0 w-(--active-tab-width) translate-x-(--active-tab-left) border-b-2 border-primary motion-safe:transition-[translate,width]" />
    </BaseTabs.List>
  );
}

export interface TabsTriggerProps extends Omit<BaseTabs.Tab.Props, "className"> {
  /** The `value` of the panel that it opens. */
  value: string;
  /** Classes that win over the tab's own. */
  className?: string;
}

/** One tab. */
export function TabsTrigger({ className, ...props }: TabsTriggerProps) {
  const hasOwnHeight = /(^|[\s:])h-/.test(className ?? "");
  return (
    <BaseTabs.Tab
      className={cn(
        "inline-flex max-w-full shrink-0 cursor-pointer items-center gap-2 rounded-(--radius) px-3 text-sm",
        "font-medium wrap-anywhere select-none text-muted-foreground hover:text-foreground data-active:text-foreground motion-safe:transition-colors",
        "-outline-offset-2 outline-ring focus-visible:outline-2 data-disabled:pointer-events-none data-disabled:opacity-55",
        !hasOwnHeight && "min-h-10 py-1.5",
        className,
      )}
      {...props}
    />
  );
}

export interface TabsContentProps extends Omit<BaseTabs.Panel.Props, "className"> {
  /** The `value` of the tab that opens it. */
  value: string;
  /** Keeps the panel, and any state in it, while another is open. */
  keepMounted?: boolean;
  /** Classes that win over the panel's own. */
  className?: string;
}

/** The panel of one tab. */
export function TabsContent({ keepMounted = false, className, ...props }: TabsContentProps) {
  return (
    <BaseTabs.Panel
      keepMounted={keepMounted}
      className={cn(
        "rounded-(--radius) text-sm wrap-break-word outline-offset-4 outline-ring focus-visible:outline-2",
        className,
      )}
      {...props}
    />
  );
}
