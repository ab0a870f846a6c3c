use crate::conflicts::{Side, take};
use crate::merge::{Merged, has_conflict_markers, merge};

#[track_caller]
fn check(path: &str, [base, ours, theirs]: [&str; 3], expected: &str) {
    let Merged { text, conflicts } = merge(path, base, ours, theirs);
    assert_eq!(text, expected, "\n{text}");
    assert_eq!(conflicts, expected.matches("<<<<<<<").count());
}

#[track_caller]
fn conflicts(path: &str, [base, ours, theirs]: [&str; 3]) {
    for merged in [merge(path, base, ours, theirs), merge(path, base, theirs, ours)] {
        assert!(merged.conflicts > 0 && has_conflict_markers(&merged.text), "{}", merged.text);
    }
}

#[test]
fn incoming_code_takes_our_style() {
    let base = "import { a } from \"a\"\nconst b = {\n  c: (x) => 1,\n}\n";
    let ours = "\u{feff}import {a} from 'a';\r\nconst b = {\r\n\tc: x => 2\r\n};\r\n";
    let theirs = "import { a } from \"a\"\nimport { d } from \"d\"\n\
                  const b = {\n  c: (x) => 1,\n  e: {\n    f: (y) => \"g\",\n  },\n}\n";
    let expected = "\u{feff}import {a} from 'a';\r\nimport {d} from 'd';\r\n\
                    const b = {\r\n\tc: x => 2,\r\n\te: {\r\n\t\tf: y => 'g'\r\n\t}\r\n};\r\n";
    check("a.ts", [base, ours, theirs], expected);
}

#[test]
fn a_list_keeps_our_wrapping() {
    let base = "x = (\n  <a\n    b=\"1\"\n    c=\"2\"\n  />\n)\n";
    let theirs = "x = (\n  <a\n    b=\"1\"\n    d=\"3\"\n    c=\"2\"\n  />\n)\n";
    check("a.tsx", [base, "x = <a b='1' c='9' />;\n", theirs], "x = <a b='1' d='3' c='9' />;\n");
    let ours = "f(\n    a,\n    z,\n);\n";
    check("a.ts", ["f(a, b)\n", ours, "f(n, a, b)\n"], "f(\n    n,\n    a,\n    z,\n);\n");
}

#[test]
fn our_lines_move_into_their_new_wrapper() {
    let base = "x = (\n  <a>\n    <b />\n  </a>\n)\n";
    let ours = "x = (\n\t<a>\n\t\t<b mine />\n\t</a>\n);\n";
    let theirs = "x = (\n  <a>\n    <W>\n      <b />\n    </W>\n  </a>\n)\n";
    let expected = "x = (\n\t<a>\n\t\t<W>\n\t\t\t<b mine />\n\t\t</W>\n\t</a>\n);\n";
    check("a.tsx", [base, ours, theirs], expected);
}

#[test]
fn a_repeated_value_does_not_attract_their_change() {
    let versions = ["x = { a: 1 }", "x = { a: 1, b: 1 }", "x = { a: 2 }"];
    check("a.ts", versions, "x = { a: 2, b: 1 }");
}

#[test]
fn class_lists_merge_by_class() {
    let element = |classes: &str| format!("x = <a className=\"{classes}\" />\n");
    let [base, ours, theirs] = ["h-9 px-4 flex", "h-10 px-4 flex", "flex h-9 px-3"].map(element);
    check("a.tsx", [&base, &ours, &theirs], &element("flex h-10 px-3"));
    conflicts("a.ts", ["f('a b c')", "f('x b c')", "f('a b y')"]);
}

#[test]
fn a_conflict_covers_whole_lines_and_the_rest_is_merged() {
    let base = "const a = \"1\"\nconst b = 1\n";
    let ours = "const a = '2';\r\nconst b = 1;\r\n";
    let theirs = "const a = \"3\"\nconst b = 4\n";
    let expected = "<<<<<<< yours\r\nconst a = '2';\r\n||||||| as installed\r\nconst a = '1';\r\n\
                    =======\r\nconst a = '3';\r\n\
                    >>>>>>> registry\r\nconst b = 4;\r\n";
    check("a.ts", [base, ours, theirs], expected);
}

#[test]
fn what_would_drop_a_change_is_a_conflict() {
    // An edit inside what the other side deleted.
    conflicts("a.ts", ["a(1)\nb()\n", "a(2)\nb()\n", "b()\n"]);
    // An edit of a value whose entry the other side replaced.
    conflicts("a.ts", ["x = { a: 1, c: 3 }", "x = { a: 2, c: 3 }", "x = { b: 1, c: 3 }"]);
    // The later of two equal keys or attributes wins silently.
    let object = |first, last| format!("x = {{\n{first}a: 1,\nb: 2,\nc: 3,\n{last}}}\n");
    conflicts("a.ts", [&object("", ""), &object("k: 1,\n", ""), &object("", "k: 2,\n")]);
    conflicts("a.tsx", ["<a b c />", "<a k='1' b c />", "<a b c k='2' />"]);
    conflicts("a.css", ["a{b:1;c:2}", "a{k:1;b:1;c:2}", "a{b:1;c:2;k:2}"]);
    conflicts("a.json", [r#"{"a":1}"#, r#"{"k":1,"a":1}"#, r#"{"a":1,"k":2}"#]);
    conflicts("a.ts", ["a()\nb()\n", "let k\na()\nb()\n", "a()\nb()\nconst k = 1\n"]);
    // One side deleted what the other moved.
    conflicts("a.ts", ["m()\na()\nb()\nc()\n", "a()\nb()\nc()\n", "a()\nb()\nc()\nm()\n"]);
}

#[test]
fn a_merge_that_does_not_parse_is_a_conflict() {
    conflicts("a.ts", ["x = a || b || c\n", "x = a ?? b ?? c\n", "x = a || b || c || d\n"]);
    conflicts("a.ts", ["a()\n\nb()\n\nc()\n", "a(\n\nb()\n\nc()\n", "a()\n\nb()\n\nd()\n"]);
}

#[test]
fn formatting_alone_changes_nothing_and_never_conflicts() {
    let ours = "f( 'mine' );\r\n\n";
    check("a.ts", ["f(\"a\")\n", ours, "f(\n  'a',\n);\n"], ours);
    check("a.ts", ["x = a && b || c\n", "x = (a && b) || c;\n", "x = a && d\n"], "x = a && d;\n");
}

#[test]
fn a_line_that_starts_with_a_bracket_stays_a_statement() {
    check("a.ts", ["a(1);\n", "a(2)\n", "a(1);\n[b].map(c);\n"], "a(2);\n[b].map(c)\n");
    check("a.ts", ["a(1)\n", "a(2);\n", "a(1)\n;[b].map(c)\n"], "a(2);\n[b].map(c);\n");
}

#[test]
fn comments_and_text_merge() {
    let versions = ["f(a) // one\ng()\n", "f(b); // one\ng();\n", "f(a) // two\ng()\n"];
    check("a.ts", versions, "f(b); // two\ng();\n");
    let versions = ["<p>one two three</p>", "<p>\n  One two\n  three\n</p>", "<p>one two 3</p>"];
    check("a.tsx", versions, "<p>\n  One two\n  3\n</p>");
}

#[test]
fn other_languages() {
    let versions = [
        "a {\n  b: 1;\n  c: 2;\n}\n",
        "a {\n\tb: 5;\n\tc: 2;\n}\n",
        "a {\n  b: 1;\n  c: 3;\n  d: 4;\n}\n",
    ];
    check("a.css", versions, "a {\n\tb: 5;\n\tc: 3;\n\td: 4;\n}\n");
    let versions = ["{\n  \"a\": 1\n}", "{\n\t\"a\": 2\n}", "{\n  \"a\": 1,\n  \"b\": 1\n}"];
    check("a.json", versions, "{\n\t\"a\": 2,\n\t\"b\": 1\n}");
    check("a.md", ["a\nb\nc\n", "A\r\nb\r\nc\r\n", "a\nb\nC\n"], "A\r\nb\r\nC\r\n");
    check(
        "a.md",
        ["a", "b", "c"],
        "<<<<<<< yours\nb\n||||||| as installed\na\n=======\nc\n>>>>>>> registry\n",
    );
}

#[test]
fn each_side_of_a_conflict_is_a_whole_line_of_that_side() {
    let [ours, theirs] = ["notify(\"Saved\", 2000)\n", "sonner(\"Saved\", { duration: 2000 })\n"];
    let expected = format!(
        "<<<<<<< yours\n{ours}||||||| as installed\ntoast(\"Saved\", 2000)\n=======\n{theirs}>>>>>>> registry\n"
    );
    check("a.ts", ["toast(\"Saved\", 2000)\n", ours, theirs], &expected);
}

#[test]
fn either_choice_in_a_conflict_parses() {
    let body = |inner: &str| format!("const A = () => (\n{inner}\n)\n");
    let base = body("<Content\n  a=\"1\"\n  b=\"2\"\n  c=\"3\"\n  d=\"4\"\n/>");
    let wrapped = |tag: &str, attribute: &str| {
        base.replace("<Content", &format!("<{tag}{attribute}>\n<Content"))
            .replace("/>", &format!("/>\n</{tag}>"))
    };
    let marked = merge("a.tsx", &base, &wrapped("div", " id=\"x\""), &wrapped("Portal", "")).text;
    for (from, until) in [("|||||||", ">>>>>>>"), ("<<<<<<<", "=======")] {
        let mut is_dropped = false;
        let chosen = marked.split_inclusive('\n').filter(|line| {
            is_dropped = line.starts_with(from) || (is_dropped && !line.starts_with(until));
            !is_dropped && !["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it))
        });
        assert!(
            crate::parse::parse("a.tsx", &chosen.collect::<String>(), |_| ()).is_ok(),
            "{marked}"
        );
    }
}

#[test]
fn the_order_of_classes_and_their_place_in_a_call_are_edits_too() {
    let call = |arguments: &str| format!("cn(\"{}\")\n", arguments.replace(", ", "\", \""));
    let texts = ["p-4 px-2 flex", "px-2 p-4 flex", "p-4 px-2 flex border"].map(call);
    check("a.ts", texts.each_ref().map(String::as_str), &call("px-2 p-4 flex border"));
    for lists in [
        ["h-9 m-1, px-4", "h-9 m-1 rounded-none, px-4", "h-8 m-1, px-4 rounded-md"],
        ["h-9 shadow m-1, px-4", "h-9 m-1, px-4", "h-9 m-1, px-4 shadow"],
    ] {
        let [base, ours, theirs] = lists.map(|it| call(it).replace("\", ", "\", other, "));
        assert!(merge("a.ts", &base, &ours, &theirs).conflicts > 0, "{ours}");
    }
}

#[test]
fn an_edit_follows_its_declaration_through_a_shuffle_and_a_rename() {
    let part = |name: &str, classes: &str| {
        format!("function {name}() {{\n  return <div className=\"{classes}\" />\n}}\n")
    };
    let base = [part("Head", "p-6"), part("Body", "p-6"), part("Foot", "flex")].join("\n");
    let ours =
        [part("Head", "p-6"), part("Body", "p-6 bg-mine"), part("Foot", "flex m-1")].join("\n");
    let theirs = [part("Body", "p-4"), part("Head", "p-6"), part("Footer", "flex")].join("\n");
    let expected =
        [part("Body", "p-4 bg-mine"), part("Head", "p-6"), part("Footer", "flex m-1")].join("\n");
    check("a.tsx", [&base, &ours, &theirs], &expected);
}

#[test]
fn an_edit_stays_with_its_element_inside_a_wrapper_of_the_same_tag() {
    let theirs = "x = <div id=\"outer\"><div role=\"a\" className={cn(\"p-4\", c)} /></div>\n";
    let versions = [
        "x = <div role=\"a\" className=\"p-4\" />\n",
        "x = <div role=\"a\" className=\"p-8\" />\n",
        theirs,
    ];
    check("a.tsx", versions, &theirs.replace("p-4", "p-8"));
}

#[test]
fn both_sides_add_members_and_a_spread_keeps_its_meaning() {
    check(
        "a.tsx",
        ["<a b {...p} />", "<a b mine {...p} last />", "<a b new {...p} />"],
        "<a b mine new {...p} last />",
    );
    conflicts("a.tsx", ["<a b {...p} />", "<a b mine {...p} />", "<a {...p} b />"]);
}

#[test]
fn a_component_that_the_user_took_out_stays_out() {
    let versions = [
        "const A = 1\nconst B = f(1)\nexport { A, B }\n",
        "const A = 1\nexport { A }\n",
        "const A = 2\nconst B = f(2)\nexport { A, B }\n",
    ];
    check("a.ts", versions, "const A = 2\nexport { A }\n");
}

#[test]
fn two_ways_to_qualify_one_name_conflict() {
    conflicts("a.ts", ["x = y ? Slot : 1\n", "x = y ? Own.Slot : 1\n", "x = y ? Slot.Root : 1\n"]);
}

#[test]
fn a_key_that_we_renamed_and_they_dropped_conflicts() {
    let object = |key: &str| format!("x = {{\n  a: 1,\n{key}}}\n");
    let [base, ours] =
        ["left", "previous"].map(|it| object(&format!("  {it}: () => draw(arrow, size),\n")));
    assert_eq!(merge("a.ts", &base, &ours, &object("")).conflicts, 1);
}

#[test]
fn an_addition_beside_what_they_replaced_keeps_it_on_our_side() {
    let function = |body: &str| format!("function a() {{\n{body}  two()\n}}\n");
    let element = |children: &str| format!("x = (\n  <a>\n{children}  </a>\n)\n");
    let statements = ["  one()\n", "  one()\n  mine()\n", "  uno()\n"].map(function);
    let children = ["    Close\n", "    <Icon />\n    Close\n", "    <b>Close</b>\n"].map(element);
    for [base, ours, theirs] in [statements, children] {
        let merged = merge("a.tsx", &base, &ours, &theirs).text;
        assert_eq!(take(&merged, Side::Ours), ours);
        assert_eq!(take(&merged, Side::Theirs), theirs);
    }
}

#[test]
fn an_edit_never_lands_in_the_opposite_branch() {
    let classes = [
        "x = cn(on ? 'ml-4' : 'mt-4 flex-col')",
        "x = cn(on ? 'ml-4 overflow-auto' : 'mt-4 flex-col')",
        "x = cn(off ? 'mt-4 flex-col' : 'ml-4')",
    ];
    let statements = [
        "if (a) { open(1) } else { close(1) }",
        "if (a) { open(1); mine() } else { close(1) }",
        "if (!a) { close(1) } else { open(1) }",
    ];
    let elements = [
        "x = a ? <b>On</b> : <b>Off</b>",
        "x = a ? <b id='mine'>On</b> : <b>Off</b>",
        "x = !a ? <b>Off</b> : <b>On</b>",
    ];
    for versions in [classes, statements, elements] {
        conflicts("a.tsx", versions);
    }
}

#[test]
fn a_constant_is_never_read_before_it_is_declared() {
    let versions = [
        "const x = 1\nconst y = 2\n",
        "const x = 1\nconst y = x + 2\n",
        "const y = 2\nconst x = 1\n",
    ];
    conflicts("a.ts", versions);
    let in_function = versions.map(|body| format!("function a() {{\n{body}}}\n"));
    conflicts("a.ts", in_function.each_ref().map(String::as_str));
    let later = versions.map(|text| text.replace("y = ", "y = () => "));
    check("a.ts", later.each_ref().map(String::as_str), "const y = () => x + 2\nconst x = 1\n");
}

#[test]
fn neither_side_of_a_conflict_repeats_a_case() {
    let switch = |cases: &str| {
        format!(
            "function f(a) {{\n  switch (a) {{\n    case 'a':\n{cases}    case 'b':\n      return 1\n  }}\n}}\n"
        )
    };
    let [base, ours, theirs] = ["", "    case 'mine':\n", "      return 2\n"].map(switch);
    let merged = merge("a.ts", &base, &ours, &theirs).text;
    for side in [Side::Ours, Side::Theirs] {
        assert_eq!(take(&merged, side).matches("case 'a'").count(), 1, "{merged}");
    }
}

#[test]
fn use_client_stays_for_a_hook_of_ours_and_below_our_notice() {
    let theirs = "import { useId } from \"react\"\n\nexport const a = () => 1\n";
    let base = format!("\"use client\"\n\n{theirs}");
    let ours = base.replace("=> 1", "=> useId()");
    check("a.tsx", [&base, &ours, theirs], &ours);
    check("a.tsx", [&base, &base.replace('1', "2"), theirs], &theirs.replace('1', "2"));
    for notice in ["// @ts-nocheck\n", "/* (c) Acme */\n"] {
        check("a.tsx", [theirs, &format!("{notice}{theirs}"), &base], &format!("{notice}{base}"));
    }
}

#[test]
fn our_statement_follows_the_replacement_of_the_one_before_it() {
    let function = |body: &str| format!("function a() {{\n{body}  end()\n}}\n");
    let (old, new) = ("  const label = one(x)\n", "  const caption = new Two()\n");
    let [base, ours, theirs] = [old, &format!("{old}  mine()\n"), new].map(function);
    check("a.ts", [&base, &ours, &theirs], &function(&format!("{new}  mine()\n")));
}
