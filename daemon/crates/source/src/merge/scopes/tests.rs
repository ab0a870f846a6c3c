use super::*;

/// Makes the four texts of a merge from one: `«a|b»` is the user's edit, and `‹a|b›` is upstream's.
fn checked(template: &str) -> Checked {
    let choose = |text: &str, marks: [char; 2], version: usize| -> String {
        let parts = text.split(marks).enumerate();
        parts
            .map(
                |(index, part)| {
                    if index % 2 == 0 { part } else { part.split('|').nth(version).unwrap() }
                },
            )
            .collect()
    };
    let [base, ours, theirs, merged] = [(0, 0), (1, 0), (0, 1), (1, 1)]
        .map(|(ours, theirs)| choose(&choose(template, ['«', '»'], ours), ['‹', '›'], theirs));
    let inputs = Inputs::read("a.tsx", [&base, &ours, &theirs]).unwrap();
    inputs.check(&merged, Style::default()).unwrap()
}

#[track_caller]
fn check_faults(template: &str, expected: &[&str]) {
    let describe = |fault: &Fault| match &fault.declaration {
        Some(declaration) => format!("{} in {declaration}", fault.name),
        None => fault.name.clone(),
    };
    assert_eq!(checked(template).faults.iter().map(describe).collect::<Vec<_>>(), expected);
}

#[track_caller]
fn check_mended(template: &str, expected: &str) {
    assert_eq!(checked(template), Checked { text: expected.to_owned(), faults: Vec::new() });
}

#[test]
fn an_import_that_is_still_needed_comes_back() {
    check_mended(
        "import { a‹, B|› } from 'm'\nf(a«|, <B />»)",
        "import { a, B } from 'm'\nf(a, <B />)",
    );
    check_mended(
        "«import type { T } from 'm'\n\n|»let a‹|: T›",
        "import type { T } from 'm'\n\nlet a: T",
    );
    check_mended(
        "import «|type »* as React from 'react'\nlet a: React.FC‹| = React.memo(f)›",
        "import * as React from 'react'\nlet a: React.FC = React.memo(f)",
    );
}

#[test]
fn an_import_that_only_the_merge_left_unused_goes() {
    check_mended("import { a, b } from 'm'\nf(«a|0», ‹a|0›)", "import { b } from 'm'\nf(0, 0)");
    let react = "import * as React from 'react'\nf(«React|0», ‹React|0›, <a />)";
    check_mended(react, "import * as React from 'react'\nf(0, 0, <a />)");
    check_mended(&react.replace(", <a />", ""), "f(0, 0)");
}

#[test]
fn unbound_names() {
    check_faults("function A(‹ref|›) { return <a«| ref={ref}» /> }", &["ref in A"]);
    check_faults("type ‹T|U› = 1\nconst a«|: T» = 1", &["T in a"]);
    check_faults("const ‹A|B› = 1\nexport { «|A» }", &["A"]);
    check_faults("function A() { «|open();» ‹|close()› }", &[]);
    check_faults("function A(‹open|›) { «|f(open)» }\nfunction B() { open() }", &["open in A"]);
    check_faults("‹|import * as React from 'react'\nReact.use()›\nlet a«|: React.FC»", &[]);
}

#[test]
fn repeated_names() {
    check_faults("function A(‹|size›) { «|const size = 1» }", &["size in A"]);
    check_faults("«|function A() {}»\n‹|function A() {}›", &["A in A"]);
    check_faults("‹|import { A } from 'a'; f(A)›\n«|const A = 1»", &["A in A"]);
    check_faults("«|type A = 1»\n‹|const A = 1›", &[]);
    check_faults("let a\nexport { «|a,» ‹|a› }", &["a"]);
    check_faults("const a = { «|b: 1,» ‹|'b': 2› }", &["b in a"]);
    check_faults("const a = <a «|id='a'» ‹|id='b'› />", &["id in a"]);
    check_faults("interface A { «|b: 1;» ‹|b: 2› }", &["b in A"]);
    check_faults("function ‹A|B›(a: 1): void\nfunction ‹A|B›(a) { «|f()» }", &[]);
}

#[test]
fn captured_references() {
    check_faults("const size = 1\nfunction A(‹|size›) { «|f(size)» }", &["size in A"]);
    check_faults("const size = 1\nfunction A(«|size») { ‹|f(size)› }", &["size in A"]);
    check_faults("const size = 1\nfunction ‹A(|B(size›) { «|f(size)» }", &["size in B"]);
    check_faults("function A(item) { list.map((‹|item›) => f(«|item»)) }", &["item in A"]);
    check_faults("‹|import Image from 'i'; f(Image)›\nconst a = «1|new Image()»", &["Image in a"]);
    check_faults("const size = 1\nfunction A(‹|size›) { f(size«|, 1») }", &[]);
    check_faults("function A(a) { ‹|run(() => ›f(«|a»)‹|)› }", &[]);
}

#[test]
fn a_property_that_left_the_rest() {
    for read in ["props.disabled", "props?.['disabled']", "const { disabled: off } = props"] {
        let template = format!("function A({{ ‹|disabled,› ...props }}) {{ props.id; «|{read}» }}");
        check_faults(&template, &["props.disabled in A"]);
    }
}
