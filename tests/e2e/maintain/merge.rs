//! Merges that a comparison of text gets wrong, or gives up on.

use serde_json::json;

use super::states;
use crate::support::{World, ui_item};

const FILE: &str = "src/components/ui/card.tsx";

const IMPORTS: &str = r#"import * as React from "react"
import { cva } from "class-variance-authority"
import { Check, X } from "lucide-react"

import { cn } from "@/lib/utils"
"#;
const VARIANTS: &str = r#"
const cardVariants = cva("rounded-md border", {
  variants: {
    tone: {
      plain: "bg-muted",
    },
  },
})
"#;
const HEADER: &str = r#"
function CardHeader({ className, ...props }: React.ComponentProps<"div">) {
  return <div className={cn("flex gap-2", className)} {...props} />
}
"#;
const CONTENT: &str = r#"
function CardContent({ className, ...props }: React.ComponentProps<"div">) {
  return <div className={cn("flex gap-4", className)} {...props} />
}
"#;
const ACTION: &str = r#"
function CardAction({ title, ...props }: React.ComponentProps<"button">) {
  const label = title ?? "Close"
  const icon = title ? <Check /> : <X />
  return (
    <button aria-label={label} className="grid h-9 text-sm" {...props}>
      {icon}
    </button>
  )
}
"#;
const FOOTER: &str = r#"
const CardFooter = React.forwardRef<
  HTMLDivElement,
  React.HTMLAttributes<HTMLDivElement>
>(({ className, ...props }, ref) => {
  return <div ref={ref} className={cn("flex items-center", className)} {...props} />
})
CardFooter.displayName = "CardFooter"
"#;
const FOOTER_AS_FUNCTION: &str = r#"
function CardFooter({ className, ...props }: React.ComponentProps<"div">) {
  return <div data-slot="footer" className={cn("flex items-center", className)} {...props} />
}
"#;
const EXPORTS: &str =
    "\nexport { CardHeader, CardContent, CardAction, CardFooter, cardVariants }\n";

/// Each replaces the first place where its text stands.
type Edits<'a> = &'a [(&'a str, &'a str)];

#[track_caller]
fn edited(text: &str, edits: Edits) -> String {
    edits.iter().fold(text.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "no `{from}` in:\n{text}");
        text.replacen(from, to, 1)
    })
}

#[track_caller]
fn card(edits: Edits) -> String {
    edited(&[IMPORTS, VARIANTS, HEADER, CONTENT, ACTION, FOOTER, EXPORTS].concat(), edits)
}

/// With the card installed, and then edited.
fn world(ours: Edits) -> World {
    let world = World::shadcn();
    world.publish(&ui_item("card", &card(&[])));
    world.ok("add @acme/card");
    world.write(FILE, card(ours));
    world
}

/// The file after an update that must end with `status`.
#[track_caller]
fn update(ours: Edits, theirs: Edits, status: i32) -> String {
    let world = world(ours);
    world.publish(&ui_item("card", &card(theirs)));
    let run = world.run("update");
    let text = world.read(FILE);
    assert_eq!(run.status, Some(status), "{}{}\n{text}", run.stdout, run.stderr);
    text
}

/// The update is clean, and gives the registry's version with one of `accepted` made to it, in any layout.
#[track_caller]
fn assert_merges_to(ours: Edits, theirs: Edits, accepted: &[Edits]) {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>().replace(",}", "}");
    let text = update(ours, theirs, 0);
    let wanted: Vec<_> = accepted.iter().map(|edits| edited(&card(theirs), edits)).collect();
    let is_accepted = wanted.iter().any(|wanted| squeezed(wanted) == squeezed(&text));
    assert!(is_accepted, "found:\n{text}\nwanted:\n{}", wanted[0]);
}

#[track_caller]
fn assert_keeps_both(ours: Edits, theirs: Edits) {
    assert_merges_to(ours, theirs, &[ours]);
}

/// The update conflicts, and the user's side has their edits.
#[track_caller]
fn assert_conflicts(ours: Edits, theirs: Edits) {
    let text = update(ours, theirs, 3);
    let yours = taking(Section::Yours, &text);
    for (from, to) in ours {
        for line in to.lines().filter(|line| !from.contains(line)) {
            assert!(yours.contains(line.trim()), "your side lacks `{line}`:\n{text}");
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Shared,
    Yours,
    AsInstalled,
    Registry,
}

/// The file with one side taken in every conflict.
fn taking(side: Section, text: &str) -> String {
    let mut section = Section::Shared;
    let mut taken = String::new();
    for line in text.split_inclusive('\n') {
        match line.trim_end() {
            "<<<<<<< yours" => section = Section::Yours,
            "||||||| as installed" => section = Section::AsInstalled,
            "=======" => section = Section::Registry,
            ">>>>>>> registry" => section = Section::Shared,
            _ if section == Section::Shared || section == side => taken.push_str(line),
            _ => {}
        }
    }
    taken
}

#[test]
fn an_edit_stays_in_its_component_when_the_registry_moves_it() {
    let in_order = [HEADER, CONTENT].concat();
    let swapped = [CONTENT, HEADER].concat();
    let content_last = [CONTENT, EXPORTS].concat();
    let class = [("flex gap-4", "flex gap-4 italic")];
    let prop = [(r#"gap-2", className)}"#, r#"gap-2", className)} role="heading""#)];
    assert_keeps_both(&class, &[(&in_order, &swapped)]);
    assert_keeps_both(&prop, &[(&in_order, &swapped)]);
    assert_keeps_both(&class, &[(CONTENT, ""), (EXPORTS, &content_last)]);
}

#[test]
fn an_edit_stays_in_its_component_when_the_registry_adds_a_look_alike() {
    let with_twin = CONTENT.replace("CardContent", "CardBody") + CONTENT;
    let ours = [("flex gap-4", "flex gap-4 italic")];
    let content = edited(CONTENT, &ours);
    assert_merges_to(&ours, &[(CONTENT, &with_twin)], &[&[(CONTENT, &content)]]);
}

#[test]
fn an_edit_follows_its_component_from_forward_ref_to_a_function() {
    let function_first = [FOOTER_AS_FUNCTION, HEADER].concat();
    let class = [("flex items-center", "flex items-center italic")];
    let prop = [(r#"items-center", className)}"#, r#"items-center", className)} role="group""#)];
    assert_keeps_both(&class, &[(FOOTER, FOOTER_AS_FUNCTION)]);
    assert_keeps_both(&prop, &[(FOOTER, FOOTER_AS_FUNCTION)]);
    assert_keeps_both(&class, &[(FOOTER, ""), (HEADER, &function_first)]);
}

#[test]
fn an_edit_of_a_component_that_the_registry_dropped_is_a_conflict() {
    assert_conflicts(&[("gap-4", "gap-4 italic")], &[(CONTENT, ""), ("CardContent, ", "")]);
}

#[test]
fn a_name_that_the_user_needs_and_the_registry_took_away_is_a_conflict() {
    let renamed_variable = [("const label", "const name"), ("={label}", "={name}")];
    assert_conflicts(&[("{icon}", "{icon}\n      {label}")], &renamed_variable);

    let renamed_parameter = ACTION.replace("...props", "...rest");
    assert_conflicts(&[("{icon}", "{icon}\n      {props.name}")], &[(ACTION, &renamed_parameter)]);

    let renamed_component = [("function CardHeader", "function Top"), ("{ CardHeader,", "{ Top,")];
    assert_conflicts(&[("{icon}", "{icon}\n      <CardHeader />")], &renamed_component);

    let reads_ref = [("ref) => {", "ref) => {\n  React.useDebugValue(ref)")];
    assert_conflicts(&reads_ref, &[(FOOTER, FOOTER_AS_FUNCTION)]);
}

#[test]
fn an_import_that_the_registry_dropped_stays_while_the_user_needs_it() {
    let ours = ("{icon}", "{icon}\n      <Check />");
    let one_name = [("Check, X", "X"), ("title ? <Check /> : <X />", "<X />")];
    let either_order: [Edits; 2] =
        [&[ours, ("{ X }", "{ Check, X }")], &[ours, ("{ X }", "{ X, Check }")]];
    assert_merges_to(&[ours], &one_name, &either_order);

    let whole_line =
        [("import { Check, X } from \"lucide-react\"\n", ""), ("<Check /> : <X />", "1 : 2")];
    let text = update(&[ours], &whole_line, 0);
    let icon_imports: Vec<_> = text.lines().filter(|line| line.contains("lucide")).collect();
    assert_eq!(icon_imports, [r#"import { Check } from "lucide-react""#]);
}

#[test]
fn a_name_that_both_sides_introduce_is_a_conflict() {
    let parameter = [("{ title, ...props }", "{ title, size, ...props }")];
    assert_conflicts(&[("  return (\n", "  const size = 4\n  return (\n")], &parameter);

    let own_title = format!("{EXPORTS}\nexport const CardTitle = \"h2\"\n");
    let new_title = HEADER.replace("CardHeader", "CardTitle") + HEADER;
    let theirs = [(HEADER, &*new_title), ("{ CardHeader,", "{ CardTitle, CardHeader,")];
    assert_conflicts(&[(EXPORTS, &own_title)], &theirs);

    let own_icon = format!("{EXPORTS}\nconst Star = () => null\n");
    let imported = [("Check, X", "Check, Star, X"), ("<Check />", "<Star><Check /></Star>")];
    assert_conflicts(&[(EXPORTS, &own_icon)], &imported);
}

#[test]
fn a_new_parameter_that_hides_the_users_constant_is_a_conflict() {
    let constant = format!("\nconst size = 4\n{VARIANTS}");
    let ours = [(VARIANTS, &*constant), ("{icon}", "{icon}\n      {size}")];
    assert_conflicts(&ours, &[("{ title, ...props }", "{ title, size, ...props }")]);
}

#[test]
fn a_prop_that_the_user_reads_and_the_registry_takes_out_of_the_rest_is_a_conflict() {
    let theirs = [("{ title, ...props }", "{ title, disabled, ...props }")];
    for read in ["{props.disabled}", "{props?.disabled}", r#"{props["disabled"]}"#] {
        assert_conflicts(&[("{icon}", &format!("{{icon}}\n      {read}"))], &theirs);
    }
    assert_keeps_both(&[("{icon}", "{icon}\n      {props.name}")], &theirs);
}

#[test]
fn the_users_class_wins_over_a_new_one_of_the_registry() {
    for (list, users, registrys) in [
        ("flex gap-2", "px-8", "p-2"),
        ("grid h-9 text-sm", "w-20", "size-9"),
        ("rounded-md border", "hover:bg-red-500", "hover:bg-accent"),
    ] {
        let ours = format!("{users} {list}");
        let theirs = format!("{list} {registrys} italic");
        let world = world(&[(list, &ours)]);
        world.publish(&ui_item("card", &card(&[(list, &theirs)])));
        let status = world.run("update").status;
        let text = world.read(FILE);
        assert!(matches!(status, Some(0 | 3)), "{text}");
        // Of two classes that compete, `cn` keeps the later.
        let yours = taking(Section::Yours, &text);
        let classes: Vec<_> = yours.split([' ', '"']).collect();
        let place = |class| classes.iter().rposition(|word| *word == class);
        assert!(place(users) > place(registrys), "{text}");
        assert!(status == Some(3) || place("italic").is_some(), "{text}");
    }
}

#[test]
fn additions_of_both_sides_at_one_place_are_all_kept() {
    for (place, users, registrys) in [
        ("aria-label={label}", r#" id="close""#, r#" type="button""#),
        ("{ title,", " form,", " name,"),
        (r#"plain: "bg-muted","#, "\n      mine: \"bg-accent\",", "\n      loud: \"bg-primary\","),
        ("{ Check,", " Heart,", " Star,"),
        ("\"lucide-react\"\n", "import { a } from \"a\"\n", "import { b } from \"b\"\n"),
        ("export { CardHeader,", " CardHeader as Top,", " CardHeader as Head,"),
        ("grid h-9 text-sm", " italic", " shadow"),
    ] {
        let ours = [place, users].concat();
        let theirs = [place, registrys].concat();
        let users_last = [&theirs, users].concat();
        let either_order: [Edits; 2] = [&[(place, &ours)], &[(&theirs, &users_last)]];
        assert_merges_to(&[(place, &ours)], &[(place, &theirs)], &either_order);
    }
}

#[test]
fn one_prop_or_variant_added_with_two_values_is_a_conflict() {
    let own_type = [("<button aria", r#"<button type="submit" aria"#)];
    let text = update(&own_type, &[(r#"text-sm""#, r#"text-sm" type="button""#)], 3);
    let yours = taking(Section::Yours, &text);
    assert!(yours.contains(r#"type="submit""#) && !yours.contains(r#"type="button""#), "{text}");
    let own_variant = [("    tone: {\n", "    tone: {\n      loud: \"underline\",\n")];
    assert_conflicts(&own_variant, &[("muted\",\n", "muted\",\n      loud: \"bg-primary\",\n")]);
}

#[test]
fn sorting_or_wrapping_classes_and_imports_is_no_edit() {
    let react = "import * as React from \"react\"\n";
    let react_last = format!("\"@/lib/utils\"\n{react}");
    let tidied: [Edits; 7] = [
        &[("h-9", "h-[36px]")],
        &[("\"react\"\n", "\"react\";;\n")],
        &[("grid h-9 text-sm", "text-sm grid h-9"), ("flex gap-2", "gap-2 flex")],
        &[(r#""flex gap-2""#, "`flex\n    gap-2`")],
        &[(r#""grid h-9 text-sm""#, "{`grid h-9\n      text-sm`}")],
        &[(r#""flex gap-2""#, r#""flex", "gap-2""#)],
        &[("Check, X", "X, Check"), (react, ""), ("\"@/lib/utils\"\n", &react_last)],
    ];
    let theirs = card(&[("h-9", "h-10"), ("gap-2", "gap-3"), ("Check, X", "Check, Star, X")]);
    for ours in tidied {
        let world = world(ours);
        assert_eq!(states(&world), json!({ "@acme/card": "clean" }), "{ours:?}");
        assert_eq!(world.ok("diff")["files"], json!([]), "{ours:?}");
        world.publish(&ui_item("card", &theirs));
        world.ok("update");
        assert_eq!(words(&world.read(FILE)), words(&theirs), "{ours:?}");
        assert_eq!(states(&world), json!({ "@acme/card": "clean" }), "{ours:?}");
        world.ok("remove card");
    }
}

#[test]
fn pixels_are_an_edit_where_the_project_sizes_its_rem() {
    let world = world(&[("h-9", "h-[36px]")]);
    world.write("src/index.css", "@import \"tailwindcss\";\nhtml {\n  font-size: 62.5%;\n}\n");
    assert_eq!(states(&world), json!({ "@acme/card": "modified" }));
}

fn words(text: &str) -> Vec<&str> {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '-';
    let mut words: Vec<_> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words
}

#[test]
fn an_order_that_changes_what_the_code_does_is_an_edit() {
    let stylesheets = "import \"./a.css\"\nimport \"./b.css\"\n";
    for (installed, reordered) in [
        ("cn(\"p-2 px-8\")\n", "cn(\"px-8 p-2\")\n"),
        (stylesheets, "import \"./b.css\"\nimport \"./a.css\"\n"),
        ("alert(\"flex grow\")\n", "alert(\"grow flex\")\n"),
    ] {
        let world = World::shadcn();
        for name in ["a", "b"] {
            world.write(format!("src/components/ui/{name}.css"), "");
        }
        world.publish(&ui_item("card", &card(&[(EXPORTS, installed)])));
        world.ok("add @acme/card");
        world.write(FILE, card(&[(EXPORTS, reordered)]));
        assert_eq!(states(&world), json!({ "@acme/card": "modified" }), "{reordered}");
    }
}

#[test]
fn either_side_of_every_conflict_gives_a_whole_file() {
    let moved_header = edited(HEADER, &[("<div", "<section")]) + EXPORTS;
    let moved_footer = edited(FOOTER_AS_FUNCTION, &[("<div", "<section")]) + HEADER;
    let cases: [(Edits, Edits); 3] = [
        (
            &[(r#"<div className={cn("flex gap-2"#, r#"<header className={cn("flex gap-2"#)],
            &[(HEADER, ""), (EXPORTS, &moved_header)],
        ),
        (&[("<div ref", "<footer ref")], &[(FOOTER, ""), (HEADER, &moved_footer)]),
        (&[("gap-4", "gap-4 italic")], &[(CONTENT, ""), ("CardContent, ", "")]),
    ];
    for (ours, theirs) in cases {
        let text = update(ours, theirs, 3);
        for side in [Section::Yours, Section::Registry] {
            let taken = taking(side, &text);
            let (code, exports) = taken.split_once("export {").unwrap();
            for name in ["CardHeader", "CardContent", "CardAction", "CardFooter"] {
                let declared = code.matches(&format!("function {name}(")).count()
                    + code.matches(&format!("const {name} =")).count();
                assert!(declared <= 1, "`{name}` is declared twice:\n{text}");
                assert!(declared == 1 || !exports.contains(name), "`{name}` is gone:\n{text}");
            }
        }
        assert_eq!(words(&taking(Section::Registry, &text)), words(&card(theirs)), "{text}");
    }
}

#[test]
fn a_conflict_is_small_and_shows_what_was_installed() {
    let conflict = r#"<<<<<<< yours
  const label = title ?? "Dismiss"
||||||| as installed
  const label = title ?? "Close"
=======
  const label = title ?? "Cancel"
>>>>>>> registry
"#;
    let text = update(&[("Close", "Dismiss")], &[("Close", "Cancel"), ("gap-2", "gap-3")], 3);
    let line = "  const label = title ?? \"Close\"\n";
    assert_eq!(text, card(&[(line, conflict), ("gap-2", "gap-3")]));
}
