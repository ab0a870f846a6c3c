"use client";

import { useState } from "react";

import { Field, FieldError, FieldLabel } from "@/components/wensity/field";
import { Form } from "@/components/wensity/form";
import { Input } from "@/components/wensity/input";

// `@starter/field` brings everything that this imports.
export function FormExample() {
  const [errors, setErrors] = useState({});
  return (
    <Form
      errors={errors}
      onFormSubmit={({ team }) => setErrors(team === "admin" ? { team: "That name is taken." } : {})}
    >
      <Field name="team">
        <FieldLabel required>Team name</FieldLabel>
        <Input required />
        <FieldError />
      </Field>
      <button className="w-fit text-sm font-medium underline">Create team</button>
    </Form>
  );
}
