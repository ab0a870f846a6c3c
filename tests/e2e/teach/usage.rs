use serde_json::json;

use super::{demo, nova};
use crate::support::ui_item;

const TIP: &str = r#"export function TipProvider(props: React.ComponentProps<"div">) {}
export function Tip(props: React.ComponentProps<"div"> & { size?: "sm" | "lg" }) {}
export function TipContent(props: React.ComponentProps<"div">) {}
"#;

const GALLERY: &str = r#"import Link from "next/link"
import { chat } from "@/lib/private"
import { Example, ExampleWrapper } from "@/registry/base-nova/components/example"
import { Tip, TipContent } from "@/registry/base-nova/ui/tip"

export default function TipExample() {
  return (
    <ExampleWrapper>
      <TipInChat />
      <TipBasic />
    </ExampleWrapper>
  )
}

function TipInChat() {
  return <Tip><TipContent>{chat}</TipContent></Tip>
}

function TipBasic() {
  return (
    <Example title="Basic">
      <Tip size="lg">
        <TipContent><Link href="/">Home</Link></TipContent>
      </Tip>
    </Example>
  )
}
"#;

#[test]
fn usage_is_one_example_of_the_gallery_that_runs_in_this_project() {
    let mut tip = ui_item("tip", TIP);
    tip["docs"] = "Wrap your app in `TipProvider`.".into();
    tip["meta"] = json!({ "links": { "docs": "https://a.test/tip", "api": "https://a.test/api", "x": "javascript:1" } });
    let world = nova(&[tip, demo("tip-example", GALLERY)]);
    insta::assert_snapshot!(world.transcript("info tip"), @r#"
    exit 0
    --- stdout
    @shadcn/tip  component, Free

    <Tip>  extends React.ComponentProps<"div">
      size  "sm" | "lg"
    <TipProvider>  extends React.ComponentProps<"div">
    <TipContent>  extends React.ComponentProps<"div">

      import { Tip, TipContent, TipProvider } from "@/components/ui/tip"

      export function TipBasic() {
        return (
          <TipProvider>
            <Tip size="lg">
              <TipContent><a href="/">Home</a></TipContent>
            </Tip>
          </TipProvider>
        )
      }

    Wrap your app in `TipProvider`.

    Docs              https://a.test/tip
    See also          https://a.test/api (api)
    Install           wensity add @shadcn/tip
    --- stderr
    "#);

    let usage = || world.ok("info tip")["usage"].as_str().unwrap().to_owned();
    world.ok("add tip");
    world.write("src/components/ui/tip.tsx", TIP.replace(r#""lg""#, r#""xl""#));
    assert!(usage().contains("TipBasic") && usage().contains("<Tip>"), "{}", usage());
    world.write("src/components/ui/tip.tsx", TIP.replace("TipContent", "TipTitle"));
    insta::assert_snapshot!(usage(), @r#"
    import { Tip, TipProvider, TipTitle } from "@/components/ui/tip"

    export function Example() {
      return (
        <TipProvider>
          <Tip>
            <TipTitle>Text</TipTitle>
          </Tip>
        </TipProvider>
      )
    }
    "#);
}

#[test]
fn without_a_demo_the_parts_nest_inside_the_provider_that_a_hook_demands() {
    let rail = r#"type RailState = { isOpen: boolean; toggle: () => void }
const RailContext = React.createContext<RailState | null>(null)
export function useRail() {
  const context = React.useContext(RailContext)
  if (!context) throw new Error("no shell")
  return context
}
export function Shell(props: React.ComponentProps<"div">) { return <RailContext.Provider value={null} {...props} /> }
export function Rail(props: React.ComponentProps<"div">) { useRail() }
export function RailList(props: React.ComponentProps<"ul">) {}
export function RailItem(props: React.ComponentProps<"li"> & { id: string }) {}
"#;
    insta::assert_snapshot!(nova(&[ui_item("rail", rail)]).transcript("info rail"), @r#"
    exit 0
    --- stdout
    @shadcn/rail  component, Free

    <Rail>  extends React.ComponentProps<"div">
    <Shell>  extends React.ComponentProps<"div">
    <RailList>  extends React.ComponentProps<"ul">
    <RailItem>  extends React.ComponentProps<"li">
      id  string  required

    useRail: () => RailState

    RailState = { isOpen: boolean; toggle: () => void }

      import { Rail, RailItem, RailList, Shell } from "@/components/ui/rail"

      export function Example() {
        return (
          <Shell>
            <Rail>
              <RailList>
                <RailItem id="Text">Text</RailItem>
              </RailList>
            </Rail>
          </Shell>
        )
      }

    Install           wensity add @shadcn/rail
    --- stderr
    "#);
}

#[test]
fn a_derived_example_takes_one_side_of_a_union() {
    let ask = "export function Ask(props: { form: string; onYes?: undefined } | { form?: undefined; onYes: () => void }) {}";
    let usage = nova(&[ui_item("ask", ask)]).ok("info ask")["usage"].take();
    assert!(usage.as_str().unwrap().contains(r#"<Ask form="Text" />"#), "{usage}");
}

#[test]
fn what_is_not_sure_to_run_is_not_offered() {
    let wrapper = "import { Menu as M } from 'menus'\nexport const Menu = M.Root\nexport const MenuItem = M.Item\n";
    let needy = "export function Plot(props: { scale: Scale }) {}";
    let world = nova(&[ui_item("menu", wrapper), ui_item("plot", needy)]);
    for (name, component) in [("menu", "Menu"), ("plot", "Plot")] {
        let import = format!("import {{ {component} }} from \"@/components/ui/{name}\"\n");
        assert_eq!(world.ok(&format!("info {name}"))["usage"], import);
        assert_eq!(world.ok(&format!("add {name} --dry-run"))["items"][0]["usage"], import);
    }
}

#[test]
fn a_demo_that_needs_another_package_gives_way_to_a_derived_example() {
    let code = |name: &str| {
        format!(
            "import {{ Star }} from 'stars'\nimport {{ Plot }} from '@/ui/{name}'\nexport default () => <Plot scale={{Star}} />"
        )
    };
    let world = nova(&[
        ui_item("plot", "export function Plot(props: { scale?: Scale }) {}"),
        demo("plot-demo", &code("plot")),
        ui_item("scaled", "export function Plot(props: { scale: Scale }) {}"),
        demo("scaled-demo", &code("scaled")),
    ]);
    assert!(world.ok("info plot")["usage"].as_str().unwrap().contains("<Plot />"));
    assert_eq!(world.ok("info scaled")["usagePackages"], json!(["stars"]));
}

#[test]
fn a_toast_comes_with_its_toaster_and_its_signature() {
    let toaster = "import { Toaster as T } from 'sonner'\nexport const Toaster = () => <T />\n";
    let raise = "import { toast } from \"sonner\"\n\nexport default function Demo() {\n  return <button onClick={() => toast(\"Saved\")} />\n}\n";
    let world = nova(&[ui_item("sonner", toaster), demo("sonner-demo", raise)]);
    world.write("node_modules/sonner/package.json", r#"{ "types": "index.d.ts" }"#);
    world.write(
        "node_modules/sonner/index.d.ts",
        "interface Toast { id: number; duration?: number }\ntype Options = Omit<Toast, 'id'>\nexport declare const toast: (message: string, options?: Options) => number",
    );
    insta::assert_snapshot!(world.transcript("info sonner"), @r#"
    exit 0
    --- stdout
    @shadcn/sonner  component, Free

    <Toaster>

    toast: (message: string, options?: Options) => number  from sonner

    Options = { duration?: number }

      import { toast } from "sonner"
      import { Toaster } from "@/components/ui/sonner"

      export default function Demo() {
        return (
          <>
            <button onClick={() => toast("Saved")} />
            <Toaster />
          </>
        )
      }

    Packages          sonner
    Install           wensity add @shadcn/sonner
    --- stderr
    "#);
}
