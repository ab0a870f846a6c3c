"use client";

import { Field as BaseField } from "@base-ui/react/field";
import { useEffect, useImperativeHandle, useRef, useState, type RefObject } from "react";
import { flushSync } from "react-dom";

import { useFormReset } from "@/components/wensity/form";
import { Label, type LabelProps } from "@/components/wensity/label";
import { cn } from "@/lib/utils";

export interface FieldProps extends Omit<BaseField.Root.Props, "className"> {
  /** The name under which the control's value is submitted. */
  name?: string;
  /** Marks the control as invalid, when a form library or the server decides that. */
  invalid?: boolean;
  /** Disables the control and dims its label. */
  disabled?: boolean;
  /** When the control's own rules (`required`, `type`, `pattern`) and `validate` are checked. */
  validationMode?: "onBlur" | "onChange" | "onSubmit";
  /** Classes that win over the field's own. */
  className?: string;
}

/** Ties one control to its label, description and error message. */
export function Field({
  disabled = false,
  validationMode = "onBlur",
  validate,
  dirty,
  actionsRef,
  ref,
  className,
  ...props
}: FieldProps) {
  const field = useRef<HTMLDivElement>(null);
  const actions = useRef<BaseField.Root.Actions>(null);
  useImperativeHandle(ref, () => field.current!, []);
  useImperativeHandle(actionsRef, () => ({ validate: () => actions.current?.validate() }), []);
  useCheckOnSubmit(field, actions, validate !== undefined || validationMode === "onSubmit");
  useSteadyWhilePressed(field);

  // Base UI keeps an error through a reset. A disabled control is always valid, and one that is not dirty is never
  // said to be empty, so a reset takes the field through those two states before the next paint.
  const [resetStep, setResetStep] = useState<"disabled" | "clean">();
  useFormReset(field, () => {
    flushSync(() => setResetStep("disabled"));
    actions.current?.validate();
    flushSync(() => setResetStep("clean"));
    setResetStep(undefined);
  });

  return (
    <BaseField.Root
      ref={field}
      actionsRef={actions}
      disabled={disabled || resetStep === "disabled"}
      dirty={resetStep === "clean" ? false : dirty}
      validate={resetStep ? undefined : validate}
      validationMode={validationMode}
      className={cn("grid grid-cols-1 content-start gap-1.5 wrap-anywhere", className)}
      {...props}
    />
  );
}

/** The field's name. Wrap a checkbox or a switch in it to put the two on one line. */
export function FieldLabel(props: LabelProps) {
  return <BaseField.Label render={<Label {...props} />} />;
}

/** Help that a screen reader reads after the label. */
export function FieldDescription({ className, ...props }: BaseField.Description.Props & { className?: string }) {
  return <BaseField.Description className={cn("text-sm text-muted-foreground", className)} {...props} />;
}

export interface FieldErrorProps extends Omit<BaseField.Error.Props, "className"> {
  /** Shows the message for one failed rule only, such as `"valueMissing"`. */
  match?: boolean | keyof ValidityState;
  /** Classes that win over the message's own. */
  className?: string;
}

/** Shows its children whenever it has any; without them, the browser's message while the control is invalid. */
export function FieldError({ match, className, children, ...props }: FieldErrorProps) {
  const message = children ? { children, match: match ?? true } : { match };
  return <BaseField.Error role="alert" className={cn("text-sm text-destructive", className)} {...message} {...props} />;
}

/** Does for one field of a plain `<form>` what `Form` does for all: shows its error, and stops the submit. */
function useCheckOnSubmit(
  field: RefObject<HTMLElement | null>,
  actions: RefObject<BaseField.Root.Actions | null>,
  hasOwnRules: boolean,
) {
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const form = field.current?.closest("form");
    if (!form || form.dataset.slot === "form") return;
    const check = (event: SubmitEvent) => {
      if (event.submitter?.hasAttribute("formnovalidate")) return;
      actions.current?.validate();
      // With `noValidate`, rules such as `required` are a form library's to enforce.
      if (!field.current?.querySelector(":invalid") || (form.noValidate && !hasOwnRules)) return;
      event.preventDefault();
      event.stopPropagation();
      form.querySelector<HTMLElement>(":invalid:not(fieldset)")?.focus();
    };
    field.current?.addEventListener("invalid", () => actions.current?.validate(), options);
    form.addEventListener("submit", check, options);
    return () => listening.abort();
  }, [field, actions, hasOwnRules]);
}

/** Leaving a field can show or hide its error. Its size waits, or what was pressed would move away before the click. */
function useSteadyWhilePressed(field: RefObject<HTMLElement | null>) {
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    let hold: Animation | undefined;
    const press = ({ target }: MouseEvent) => {
      const element = field.current;
      hold?.cancel();
      if (!element?.matches(":focus-within") || element.contains(target as Node)) return;
      const { width, height } = getComputedStyle(element);
      hold = element.animate([{ width, height, overflow: "clip" }], { fill: "forwards" });
    };
    addEventListener("mousedown", press, options);
    // A drag, a menu and the list of a native `<select>` each swallow the `mouseup`.
    for (const type of ["mouseup", "dragend", "contextmenu", "input"]) {
      addEventListener(type, () => hold?.cancel(), options);
    }
    return () => listening.abort();
  }, [field]);
}
