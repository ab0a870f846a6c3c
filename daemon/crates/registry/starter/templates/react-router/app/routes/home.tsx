import { useState } from "react";

import { Button } from "@/components/wensity/button";

export default function Home() {
  const [count, setCount] = useState(0);

  return (
    <main className="mx-auto flex min-h-svh max-w-xl flex-col justify-center gap-8 px-6 py-16">
      <header className="grid gap-3">
        <h1 className="text-4xl font-semibold tracking-tight">Your app is running</h1>
        <p className="text-lg text-muted-foreground">
          The buttons below are source code in your project. Change them as you like: updates keep your edits.
        </p>
      </header>

      <div className="flex flex-wrap gap-3">
        <Button size="lg" className="tabular-nums" onClick={() => setCount(count + 1)}>
          Pressed {count} {count === 1 ? "time" : "times"}
        </Button>
        <Button size="lg" variant="outline" onClick={switchTheme}>
          Switch theme
        </Button>
      </div>

      <dl className="divide-y divide-border rounded-xl border border-border bg-card text-sm">
        <Step title="Edit this page" code="app/routes/home.tsx" />
        <Step title="See what you can add" code="wensity list @starter" />
        <Step title="Add a component" code="wensity add @starter/dialog" />
      </dl>
    </main>
  );
}

function switchTheme() {
  const isDark = document.documentElement.classList.toggle("dark");
  localStorage.setItem("theme", isDark ? "dark" : "light");
}

function Step({ title, code }: { title: string; code: string }) {
  return (
    <div className="flex flex-wrap justify-between gap-x-6 gap-y-1 px-4 py-3">
      <dt className="text-muted-foreground">{title}</dt>
      <dd className="font-mono">{code}</dd>
    </div>
  );
}
