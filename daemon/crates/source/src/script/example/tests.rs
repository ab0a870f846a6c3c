use super::*;

const GALLERY: &str = r#"import { Example, ExampleWrapper } from "@/components/example"
import { Menu, MenuItem, MenuLabel } from "@/ui/menu"
import { Other } from "@/ui/other"

const items = ["a", "b"]

export default function MenuExample() {
  return (
    <ExampleWrapper>
      <Basic />
      <WithOther />
    </ExampleWrapper>
  )
}

function WithOther() {
  return <Example><Other />{items}</Example>
}

function Basic() {
  return (
    <Example title="Basic">
      <Menu>
        <MenuItem />
      </Menu>
    </Example>
  )
}
"#;

#[test]
fn a_gallery_gives_one_file_an_example_in_any_line_ends() {
    for demo in [GALLERY.to_owned(), format!("\u{feff}{}", GALLERY.replace('\n', "\r\n"))] {
        assert_eq!(
            compositions(&demo, &HashSet::new()),
            [
                "import { Menu, MenuItem } from \"@/ui/menu\"\n\nexport function Basic() {\n  return (\n    <Menu>\n      <MenuItem />\n    </Menu>\n  )\n}\n",
                "import { Other } from \"@/ui/other\"\n\nconst items = [\"a\", \"b\"]\n\nexport function WithOther() {\n  return <><Other />{items}</>\n}\n",
            ]
        );
    }
}

#[test]
fn a_component_stays_inside_the_provider_that_its_demo_gives_it() {
    let demo = "import { P, C } from \"@/ui/c\"\nfunction Inner() { return <C /> }\nexport default () => <P><Inner /></P>\n";
    assert_eq!(compositions(demo, &HashSet::new()), [demo]);
}

#[test]
fn lists_lose_only_what_shows_nothing_new() {
    let trimmed = |code: &str| trim::trimmed(code, &HashSet::from(["Label"])).unwrap();
    assert_eq!(
        trimmed("x = [{ a: 1 }, { a: 2 }, { a: 3 }, { a: 4 }, { a: 5, b: 1 }, { a: 6, b: 2 }]"),
        "x = [{ a: 1 }, { a: 2 }, { a: 3 }, { a: 5, b: 1 }]"
    );
    assert_eq!(
        trimmed(
            r#"<M defaultValue="e"><I /><I /><I /><I><Label /></I><I v={state} /><I value="e" /><I /></M>"#
        ),
        r#"<M defaultValue="e"><I /><I /><I><Label /></I><I v={state} /><I value="e" /></M>"#
    );
    for kept in ["<R><TableCell /><TableCell /><TableCell /></R>", r#"x = ["a", "b", "c", "d"][3]"#]
    {
        assert_eq!(trimmed(kept), kept);
    }
}

#[test]
fn a_provider_goes_around_the_result_and_next_goes_away() {
    let code = "import { Tip } from \"@/tip\"\n\nexport function A() {\n  const f = () => 1\n  return <Tip f={f} />\n}\n";
    assert_eq!(
        framed(code, Frame::Around, "TipProvider", "@/tip"),
        "import { Tip, TipProvider } from \"@/tip\"\n\nexport function A() {\n  const f = () => 1\n  return (\n    <TipProvider>\n      <Tip f={f} />\n    </TipProvider>\n  )\n}\n"
    );
    let linked =
        "import Link from \"next/link\"\nexport default () => <Link href=\"/\" prefetch>a</Link>";
    assert_eq!(
        compositions(&without_next(linked), &HashSet::new()),
        ["export default () => <a href=\"/\">a</a>"]
    );
}

#[test]
fn only_the_classes_of_the_projects_style_stay() {
    let demo = "x = <a className=\"border style-vega:p-6 style-nova:md:p-4\" />";
    assert_eq!(in_style(demo, "base-nova"), "x = <a className=\"border md:p-4\" />");
}
