import { Field, FieldDescription, FieldError, FieldLabel } from "@/components/wensity/field";
import { Form } from "@/components/wensity/form";
import { Input } from "@/components/wensity/input";

export function FieldExample() {
  return (
    <Form>
      <Field name="email">
        <FieldLabel required>Email</FieldLabel>
        <Input type="email" required />
        <FieldDescription>We only use it to reply.</FieldDescription>
        <FieldError />
      </Field>
    </Form>
  );
}
