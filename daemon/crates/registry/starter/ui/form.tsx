"use client";

import { Form as BaseForm } from "@base-ui/react/form";
import { forwardRef, useEffect, useImperativeHandle, useRef, useState, type Ref, type RefObject } from "react";

import { cn } from "@/lib/utils";

export interface FormProps extends Omit<BaseForm.Props, "className" | "ref" | "validationMode"> {
  /** Messages from the server, by the `name` of their field. Each shows in that field's `FieldError`. */
  errors?: Record<string, string | string[]>;
  /** Called with the values once all are valid; controls that share a name give a list. Use `action` instead to get a `FormData`. */
  onFormSubmit?: BaseForm.Props["onFormSubmit"];
  /** Classes that win over the form's own. */
  className?: string;
}

/** Checks every `Field` on submit. While one is invalid it sends nothing, shows the errors and focuses the first. */
export const Form = forwardRef<HTMLFormElement, FormProps>(function Form(
  { errors, onSubmit, onFormSubmit, className, ...props },
  ref,
) {
  const form = useRef<HTMLFormElement>(null);
  const isInAction = useRef(false);
  const [clearedErrors, setClearedErrors] = useState<FormProps["errors"]>();
  useImperativeHandle(ref, () => form.current!, []);
  useFormReset(form, () => {
    // React resets a form after its action, just as that action's errors arrive.
    if (!isInAction.current) setClearedErrors(errors);
    isInAction.current = false;
  });

  return (
    <BaseForm
      ref={form}
      data-slot="form"
      errors={errors === clearedErrors ? undefined : errors}
      onSubmit={(event) => {
        onSubmit?.(event);
        isInAction.current = !event.defaultPrevented && !onFormSubmit;
      }}
      onFormSubmit={onFormSubmit && ((values, details) => onFormSubmit(allValues(form.current!, values), details))}
      className={cn("grid grid-cols-1 gap-4", className)}
      {...props}
    />
  );
});

/** Base UI gives one value for each name, and only those of a `Field`. */
function allValues(form: HTMLFormElement, ofFields: Record<string, unknown>) {
  const data = new FormData(form);
  const inputs = Array.from(form.querySelectorAll<HTMLInputElement>(":is(input, select, textarea)[name]:enabled"));
  const values = { ...ofFields };
  for (const { name, type, checked } of inputs) {
    const sharing = inputs.filter((input) => input.name === name && input.type !== "radio" && input.type !== "hidden");
    if (sharing.length > 1 || type === "select-multiple") values[name] = data.getAll(name);
    else if (name && !(name in values)) values[name] = type === "checkbox" ? checked : data.get(name);
  }
  return values;
}

/** Calls `onReset` after the form that holds `element` is reset: by a button, by code, or by React after an action. */
export function useFormReset(element: RefObject<HTMLElement | null>, onReset: () => void) {
  const latest = useRef(onReset);
  useEffect(() => {
    latest.current = onReset;
  });
  useEffect(() => {
    const root = element.current?.getRootNode();
    const listener = (event: Event) => {
      const own = element.current;
      const isInput = own instanceof HTMLInputElement;
      if (event.target !== (isInput ? own.form : own?.closest("form"))) return;
      // The browser would change a control's hidden input behind React's back, and send what is not shown.
      if (isInput && own.type === "checkbox") own.defaultChecked = own.checked;
      // A later listener may still cancel the reset.
      setTimeout(() => event.defaultPrevented || latest.current());
    };
    root?.addEventListener("reset", listener, true);
    return () => root?.removeEventListener("reset", listener, true);
  }, [element]);
}

/** The state of a control that is drawn over a hidden input. A reset of its form brings back `defaultValue`. */
export function useResettable<Value>(defaultValue: Value, forwardedInputRef?: Ref<HTMLInputElement>) {
  const inputRef = useRef<HTMLInputElement>(null);
  const [value, setValue] = useState(defaultValue);
  useImperativeHandle(forwardedInputRef, () => inputRef.current!, []);
  useFormReset(inputRef, () => setValue(defaultValue));
  return [value, setValue, inputRef] as const;
}
