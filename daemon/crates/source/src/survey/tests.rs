use super::*;
use crate::summary::Feature;

fn uses(path: &str, text: &str) -> Vec<String> {
    let uses = Survey::read(path, text).unwrap().uses;
    uses.iter().map(|it| format!("{} {}: {}", it.line, it.specifier, it.feature)).collect()
}

#[test]
fn uses_are_named_as_the_module_exports_them() {
    let text = "\u{feff}import { Button as B, buttonVariants } from 'a'\r\nimport * as UI from 'b'\r\n\
        ;<B size={big ? 'lg' : other} tone={'x' as any} data-x='y' className='z' />\r\n\
        ;<UI.Tabs.List />\r\nbuttonVariants({ size: 'sm', className })\r\n\
        // @ts-expect-error\r\n;<B quiet />";
    assert_eq!(
        uses("a.tsx", text),
        [
            "1 a: the export `Button`",
            "1 a: the export `buttonVariants`",
            "3 a: the prop `size` of `Button`",
            "3 a: the size `lg` of `Button`",
            "3 a: the prop `tone` of `Button`",
            "4 b: the export `Tabs`",
            "5 a: the prop `size` of `buttonVariants`",
            "5 a: the size `sm` of `buttonVariants`",
        ]
    );
}

#[test]
fn the_default_of_a_parameter_is_passed_on() {
    let text = "import { A, B, type C } from 'a'\nfunction f({ size = 'xs' }: C) { return <A size={size} /> }";
    assert_eq!(uses("a.tsx", text).last().unwrap(), "2 a: the size `xs` of `A`");
    assert_eq!(Survey::read("a.tsx", text).unwrap().unused_imports, [("B".to_owned(), 1)]);
}

#[test]
fn of_a_page_only_the_real_imports_count() {
    let page = "# Title\nimport { A } from './a'\n```\nimport { B } from './b'\n```\n<A b>it's</A>";
    assert_eq!(uses("a.mdx", page), ["2 ./a: the export `A`", "6 ./a: the prop `b` of `A`"]);
}

#[test]
fn a_word_that_runs_into_an_expression_is_no_class() {
    let survey =
        Survey::read("a.tsx", "<a className={`p-1 bg-${tone}-500 m-1`} id='b' />").unwrap();
    assert_eq!(survey.classes, [("p-1".to_owned(), 1), ("m-1".to_owned(), 1)]);
}

#[test]
fn a_prop_is_refused_only_where_that_is_sure() {
    let recipe = "const v = cva('', { variants: { size: { sm: '' } } })";
    let spread = "const v = cva('', { variants: { size: { ...shared, sm: '' } } })";
    let root = "React.ComponentProps<typeof Dialog.Root>";
    let closable = "React.ComponentPropsWithoutRef<typeof Dialog.Root> & { closable?: boolean }";
    let rows = [
        (recipe, "VariantProps<typeof v>", None, "size=xs", true),
        (recipe, "VariantProps<typeof v>", None, "size=sm", false),
        (spread, "VariantProps<typeof v>", None, "size=xs", false),
        ("", "{ size: string }", None, "size=xs", false),
        ("", "{ size: 'sm' | 'lg' }", None, "size=xs", true),
        ("", "{ size: string }", None, "quiet", true),
        ("", "{ size: string, [key: string]: any }", None, "quiet", false),
        ("", "any", None, "variant", false),
        ("", "React.ComponentProps<'div'>", None, "size", true),
        ("", "React.ComponentProps<'input'>", None, "size", false),
        ("", "React.ComponentProps<'div'>", None, "title", false),
        ("", "useRender.ComponentProps<'div'>", None, "render", false),
        ("", root, None, "closable", false),
        ("", root, Some(closable), "closable", true),
        ("", "Other.Props", Some(closable), "closable", false),
    ];
    for (above, props, other, passed, is_refused) in rows {
        let read = |props: &str| {
            Props::read("a.tsx", &format!("{above}\nexport function A(props: {props}) {{}}"))
        };
        let component = "A".to_owned();
        let feature = match passed.split_once('=') {
            Some((prop, value)) => {
                Feature::Variant { component, prop: prop.into(), variant: value.into() }
            }
            None => Feature::Prop { component, prop: passed.into() },
        };
        let refuses = read(props).unwrap().refuses(&feature, || read(other?));
        assert_eq!(refuses, is_refused, "{passed} to {props}");
    }
}
