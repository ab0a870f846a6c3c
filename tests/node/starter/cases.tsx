// The pages that starter-browser.test.js opens, each by its name in the query.
import { useActionState, useState, type ComponentType } from "react";

import { Alert } from "@/components/wensity/alert";
import { Badge } from "@/components/wensity/badge";
import { Button, buttonVariants } from "@/components/wensity/button";
import { Card, CardContent, CardDescription, CardFooter, CardHeader, CardTitle } from "@/components/wensity/card";
import { Checkbox } from "@/components/wensity/checkbox";
import {
  Dialog,
  DialogClose,
  DialogContent,
  DialogDescription,
  DialogFooter,
  DialogTitle,
  DialogTrigger,
} from "@/components/wensity/dialog";
import { Field, FieldDescription, FieldError, FieldLabel } from "@/components/wensity/field";
import { Form } from "@/components/wensity/form";
import { Input } from "@/components/wensity/input";
import { Label } from "@/components/wensity/label";
import { Select } from "@/components/wensity/select";
import { Switch } from "@/components/wensity/switch";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/components/wensity/tabs";
import { Textarea } from "@/components/wensity/textarea";
import { Tooltip } from "@/components/wensity/tooltip";

const query = new URLSearchParams(location.search);
document.dir = query.get("dir") ?? "ltr";
const Wrapper = query.has("plain") ? "form" : Form;
const ROLES = ["Viewer", "Editor"].map((label) => ({ label, value: label.toLowerCase() }));

function useSent() {
  const [sent, send] = useActionState((all: object[], data: FormData) => [...all, Object.fromEntries(data)], []);
  return [<output key="sent">{JSON.stringify(sent)}</output>, send] as const;
}

export function Settings() {
  const [sent, send] = useSent();
  const [isPublic, setPublic] = useState(false);
  return (
    <Wrapper action={send} className="grid gap-4" onReset={(event) => query.has("cancel") && event.preventDefault()}>
      <Label>
        <Checkbox name="news" />
        News
      </Label>
      <Label>
        <Switch name="alerts" defaultChecked />
        Alerts
      </Label>
      <Label>
        <Checkbox name="public" checked={isPublic} onCheckedChange={setPublic} />
        Public
      </Label>
      <Select name="role" aria-label="Role" options={ROLES} defaultValue="viewer" />
      <Button type="submit">Save</Button>
      <Button type="reset">Reset</Button>
      {sent}
    </Wrapper>
  );
}

export function SignUp() {
  const [sent, send] = useSent();
  return (
    <Wrapper action={send} className="grid gap-4">
      <Field name="email">
        <FieldLabel>Email</FieldLabel>
        <Input type="email" required />
        <FieldError />
      </Field>
      <Button variant="outline" onClick={({ currentTarget }) => (currentTarget.title = "pressed")}>
        Help
      </Button>
      <Field
        name="team"
        validationMode="onSubmit"
        validate={(value) => (value === "admin" ? "That name is taken." : null)}
      >
        <FieldLabel>Team</FieldLabel>
        <Input />
        <FieldError />
      </Field>
      <Field name="role">
        <FieldLabel>Role</FieldLabel>
        <Select options={ROLES} required />
        <FieldError />
      </Field>
      <Field name="terms" validationMode="onChange">
        <FieldLabel>
          <Checkbox required />
          Terms
        </FieldLabel>
        <FieldError />
      </Field>
      <Button type="submit">Save</Button>
      <Button type="reset">Reset</Button>
      {sent}
    </Wrapper>
  );
}

export function Refused() {
  const [errors, send] = useActionState(() => ({ code: "That code has expired." }), undefined);
  return (
    <Form action={send} errors={errors}>
      <Field name="code">
        <FieldLabel>Code</FieldLabel>
        <Input />
        <FieldError />
      </Field>
      <Button type="submit">Save</Button>
      <Button type="reset">Reset</Button>
    </Form>
  );
}

export function Terms() {
  return [1, 60].map((length) => (
    <Dialog key={length}>
      <DialogTrigger render={<Button />}>Read {length}</DialogTrigger>
      <DialogContent>
        <DialogTitle>Terms</DialogTitle>
        {Array.from({ length }, (_, clause) => (
          <p key={clause}>Clause {clause}</p>
        ))}
        <DialogFooter>
          <DialogClose render={<Button />}>Accept</DialogClose>
        </DialogFooter>
      </DialogContent>
    </Dialog>
  ));
}

/** Every component in every variant, with the text in the query. */
export function Everything() {
  const text = query.get("text") ?? "Text";
  const options = [text, "Short", "Off"].map((label) => ({ label, value: label, disabled: label === "Off" }));
  const examples = Object.values(import.meta.glob<Record<string, ComponentType>>("./examples/*", { eager: true }));
  return (
    <>
      {(["primary", "secondary", "outline", "ghost", "destructive"] as const).map((variant, index) => (
        <Button key={variant} variant={variant} size={(["md", "sm", "lg"] as const)[index % 3]} loading={index === 2}>
          {text}
        </Button>
      ))}
      <a href="#top" className={buttonVariants({ variant: "outline" })}>
        A link that has the look of a button, and a long text
      </a>
      <div className="flex flex-wrap gap-2">
        {(["neutral", "primary", "outline", "success", "warning", "destructive"] as const).map((variant) => (
          <Badge key={variant} variant={variant} dot>
            {text}
          </Badge>
        ))}
      </div>
      {(["info", "success", "warning", "destructive"] as const).map((variant) => (
        <Alert key={variant} variant={variant} title={text}>
          {text}
        </Alert>
      ))}
      <section>
        <Card>
          <CardHeader>
            <CardTitle as="h2">{text}</CardTitle>
            <CardDescription>{text}</CardDescription>
          </CardHeader>
          <CardContent>{text}</CardContent>
          <CardFooter>
            <Button>{text}</Button>
            <Badge>{text}</Badge>
          </CardFooter>
        </Card>
      </section>
      <Form>
        <Field invalid>
          <FieldLabel required>{text}</FieldLabel>
          <Input defaultValue={text} />
          <FieldDescription>{text}</FieldDescription>
          <FieldError>{text}</FieldError>
        </Field>
        <Field>
          <FieldLabel>Notes</FieldLabel>
          <Textarea defaultValue={text} />
        </Field>
        <Field>
          <FieldLabel>Choice</FieldLabel>
          <Select options={options} defaultValue={text} />
        </Field>
        <Field>
          <FieldLabel>
            <Switch defaultChecked />
            {text}
          </FieldLabel>
        </Field>
        <Field disabled>
          <FieldLabel>
            <Checkbox indeterminate />
            {text}
          </FieldLabel>
        </Field>
      </Form>
      <Label required data-testid="linked">
        <Checkbox />I accept the{" "}
        <a href="#terms" className="underline">
          terms of service
        </a>{" "}
        and the{" "}
        <a href="#privacy" className="underline">
          privacy policy
        </a>{" "}
        of this site
      </Label>
      <div className="flex gap-2" data-testid="tight">
        <Label htmlFor="amount">Amount</Label>
        <Input id="amount" />
        <div>
          <Button>Transfer</Button>
        </div>
        <div>
          <Badge>Pending</Badge>
        </div>
      </div>
      <div className="flex gap-2">
        <Button variant="outline">Cancel</Button>
        <Button>Save all of the changes and go back to the overview</Button>
      </div>
      <Button className="h-6">Low</Button>
      <Tabs defaultValue="long">
        <TabsList aria-label="Parts">
          <TabsTrigger value="long">{text}</TabsTrigger>
          <TabsTrigger value="short">Short</TabsTrigger>
        </TabsList>
        <TabsContent value="long">{text}</TabsContent>
      </Tabs>
      <Tooltip content={text} side="right">
        <Button>Hint</Button>
      </Tooltip>
      <Dialog>
        <DialogTrigger render={<Button />}>Open</DialogTrigger>
        <DialogContent>
          <DialogTitle>{text}</DialogTitle>
          <DialogDescription>{text}</DialogDescription>
          <DialogFooter>
            <Button variant="outline">{text}</Button>
            <Button>{text}</Button>
          </DialogFooter>
        </DialogContent>
      </Dialog>
      {examples.flatMap(Object.values).map((Example, index) => (
        <Example key={index} />
      ))}
    </>
  );
}

export function Values() {
  const [sent, send] = useState({});
  return (
    <Form onFormSubmit={send}>
      {["red", "blue"].map((tag) => (
        <Field key={tag} name="tags">
          <Checkbox value={tag} aria-label={tag} defaultChecked={tag === "red"} />
        </Field>
      ))}
      <Checkbox name="news" aria-label="News" />
      <Select name="role" aria-label="Role" options={ROLES} defaultValue="viewer" />
      <Input name="city" aria-label="City" defaultValue="Oslo" />
      <Button type="submit">Save</Button>
      <output>{JSON.stringify(sent)}</output>
    </Form>
  );
}

export function Tokens() {
  return <p className="bg-sidebar text-chart-1 dark:underline">Tokens</p>;
}
