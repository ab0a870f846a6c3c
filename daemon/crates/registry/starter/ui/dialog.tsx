"use client";

import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import { useRef, type ComponentProps } from "react";

import { Button } from "@/components/wensity/button";
import { cn } from "@/lib/utils";

export interface DialogProps extends BaseDialog.Root.Props {
  /** Whether it is open, when you hold the state. */
  open?: boolean;
  /** Whether it starts open, when it holds its own state. */
  defaultOpen?: boolean;
  /** Called when it opens or closes. */
  onOpenChange?: (open: boolean) => void;
}

/** A window over the page that keeps focus until it is closed. */
export function Dialog({ defaultOpen = false, ...props }: DialogProps) {
  return <BaseDialog.Root defaultOpen={defaultOpen} {...props} />;
}

/** Opens the dialog. Give it a look with `render={<Button />}`. */
export function DialogTrigger(props: BaseDialog.Trigger.Props) {
  return <BaseDialog.Trigger {...props} />;
}

export interface DialogContentProps extends Omit<BaseDialog.Popup.Props, "className"> {
  /** The greatest width. */
  size?: "sm" | "md" | "lg";
  /** The name of the close button in the corner, for screen readers. */
  closeLabel?: string;
  /** Classes that win over the window's own. */
  className?: string;
}

const widths = { sm: "max-w-sm", md: "max-w-md", lg: "max-w-2xl" };

/** The window itself, with its backdrop and close button. Put a `DialogTitle` in it. */
export function DialogContent({
  size = "md",
  closeLabel = "Close",
  className,
  children,
  ...props
}: DialogContentProps) {
  const viewport = useRef<HTMLDivElement>(null);
  // Focusing the first control would scroll a tall dialog past its title, or open a phone's keyboard.
  const initialFocus = (openedBy: string) => {
    const { scrollHeight = 0, clientHeight = 0 } = viewport.current ?? {};
    const startsAtTitle = scrollHeight > clientHeight || openedBy === "touch";
    return startsAtTitle ? viewport.current?.querySelector<HTMLElement>("[role=dialog]") : true;
  };
  return (
    <BaseDialog.Portal>
      <BaseDialog.Backdrop className="fixed inset-0 z-50 bg-black/50 data-ending-style:opacity-0 data-starting-style:opacity-0 motion-safe:transition-opacity" />
      <BaseDialog.Viewport ref={viewport} className="fixed inset-0 z-50 flex overflow-y-auto p-4">
        <BaseDialog.Popup
          initialFocus={initialFocus}
          className={cn(
            "relative m-auto grid w-full min-w-0 grid-cols-1 gap-4 rounded-[calc(var(--radius)*1.5)] border border-border bg-popover p-6",
            "wrap-break-word text-popover-foreground shadow-xl outline-none motion-safe:transition",
            "data-ending-style:scale-97 data-ending-style:opacity-0 data-starting-style:scale-97 data-starting-style:opacity-0",
            widths[size],
            className,
          )}
          {...props}
        >
          {children}
          <BaseDialog.Close
            aria-label={closeLabel}
            render={
              <Button variant="ghost" size="icon" className="absolute end-3 top-3 size-8 text-muted-foreground" />
            }
          >
            <svg viewBox="0 0 16 16" stroke="currentColor" strokeWidth="1.5" strokeLinecap="round" aria-hidden>
              <path d="m4 4 8 8m0-8-8 8" />
            </svg>
          </BaseDialog.Close>
        </BaseDialog.Popup>
      </BaseDialog.Viewport>
    </BaseDialog.Portal>
  );
}

/** The heading, which also names the dialog for screen readers. */
export function DialogTitle({ className, ...props }: BaseDialog.Title.Props & { className?: string }) {
  return (
    <BaseDialog.Title className={cn("pe-6 text-lg leading-6 font-semibold tracking-tight", className)} {...props} />
  );
}

/** What the dialog is for, read out after the title. */
export function DialogDescription({ className, ...props }: BaseDialog.Description.Props & { className?: string }) {
  return <BaseDialog.Description className={cn("text-sm text-muted-foreground [h2+&]:-mt-2", className)} {...props} />;
}

/** A row of actions, stacked on a narrow screen. Put the main action last. */
export function DialogFooter({ className, ...props }: ComponentProps<"div">) {
  return (
    <div className={cn("mt-2 flex flex-col gap-2 sm:flex-row sm:flex-wrap sm:justify-end", className)} {...props} />
  );
}

/** Closes the dialog. Give it a look with `render={<Button />}`. */
export function DialogClose(props: BaseDialog.Close.Props) {
  return <BaseDialog.Close {...props} />;
}
