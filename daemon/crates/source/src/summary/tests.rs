use super::summarize;

const BUTTON: &str = r#"import { cva, type VariantProps } from "class-variance-authority"

const buttonVariants = cva("flex rounded-md px-2", {
  variants: { size: { sm: "h-8", lg: "h-10" } },
})

function Button({ size, asChild }: VariantProps<typeof buttonVariants> & { asChild?: boolean }) {
  return <a className="gap-1 p-1"><b className="m-1" title="Secret" /></a>
}

export { Button, buttonVariants }
"#;

#[test]
fn each_kind_of_change_has_its_words() {
    let cases = [
        ("rounded-md", "rounded-lg", "Button: -rounded-md +rounded-lg"),
        ("flex rounded-md px-2", "px-2 flex  rounded-md", ""),
        ("\"", "'", ""),
        ("h-8", "h-10", "Button: -h-8 +h-10"),
        ("sm: ", "\"icon-xs\": \"size-6\", sm: ", "Button: new size icon-xs"),
        ("sm: \"h-8\", ", "", "Button: removed size sm"),
        ("asChild", "loading", "Button: removed prop asChild, new prop loading"),
        ("Secret", "Other", "Button: changed"),
        ("m-1\" title=\"Secret", "m-2\" title=\"Other", "Button: -m-1 +m-2, other changes"),
        (" p-1\"><b className=\"", "\"><b className=\"p-1 ", "Button: changed"),
        ("Button, buttonVariants }", "Button }", "buttonVariants: removed export"),
        ("export {", "export const Icon = () => <i />\nexport {", "Icon: new component"),
        ("{ cva, type VariantProps }", "{ type VariantProps, cva }", ""),
        ("{ cva,", "{ cva, cx,", "imports: changed"),
        ("import {", "'use client'\nimport {", "other code: changed"),
        ("function Button(", "function Button((", "lines: 1 removed, 1 new"),
        ("m-1", "a b c d e f", "Button: -m-1 +a +b +c +d and 2 more"),
    ];
    for (from, to, expected) in cases {
        let summary = summarize("button.tsx", BUTTON, &BUTTON.replace(from, to));
        assert_eq!(summary.lines().join("\n"), expected, "{from} -> {to}");
    }
}

#[test]
fn a_long_summary_is_cut() {
    let file = |value: u8| String::from_iter((0..9).map(|it| format!("const a{it} = {value}\n")));
    let summary = summarize("a.ts", &file(1), &file(2));
    assert_eq!(summary.changes.len(), 9);
    assert_eq!(summary.lines()[4..], ["a4: changed", "and 4 more"]);
}
