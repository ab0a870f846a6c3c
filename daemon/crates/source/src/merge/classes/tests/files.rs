use crate::merge::{merge, same_code};

#[test]
fn a_list_is_the_same_however_it_is_written() {
    for (a, b) in [
        ("<a className='b c' />", "<a className={`c\n b`} />"),
        ("<a class='b c' />", "<a class={'c ' + 'b'} />"),
        (
            "<a iconClassName='b c' classNames={{ d: 'e f' }} />",
            "<a iconClassName={'c b'} classNames={{ d: 'f e' }} />",
        ),
        ("cn('a b c', d)", "cn('c', `b`, 'a', d)"),
        (
            "clsx(['a', 'b'], x ? 'c d' : 'e f', y && 'g h')",
            "clsx(['b a'], x ? 'd c' : 'f e', y && 'h g')",
        ),
        ("cx({ 'a b': x, 'c': y })", "cx({ 'b a': x, c: y })"),
        ("twJoin(`a b ${x} c d e-${y}`)", "twJoin(`b a ${x} d c e-${y}`)"),
        ("twMerge('a b ' + x)", "twMerge('b a ' + x)"),
        (r#"cn('a b-[\'c\']')"#, r#"cn("b-['c'] a")"#),
        (
            "cva('a b', { variants: { v: { w: 'c d' } }, compoundVariants: [{ class: 'e f' }] })",
            "cva('b a', { variants: { v: { w: 'd c' } }, compoundVariants: [{ class: 'f e' }] })",
        ),
        (
            "tv({ base: 'a b', slots: { s: 'c d' }, variants: { v: { w: { s: 'e f' } } } })",
            "tv({ base: 'b a', slots: { s: 'd c' }, variants: { v: { w: { s: 'f e' } } } })",
        ),
    ] {
        assert!(same_code("a.tsx", a, b), "{a}");
    }
    assert!(same_code(
        "a.css",
        "a{@apply h-4 w-4 b/5 !important}",
        "a { @apply b/5 size-4 !important; }"
    ));
    assert!(!same_code("a.css", "a{@apply b c !important}", "a{@apply b c}"));
}

#[test]
fn other_strings_are_no_lists() {
    for code in [
        "cn(variant === 'a b' && c)",
        "cn(f('a b'), g['a b'])",
        "cva('c', { defaultVariants: { v: 'a b' } })",
        "cva('c', { compoundVariants: [{ v: 'a b', class: 'd' }] })",
        "<i title='a b' />",
        "cn('a b' + c)",
        "cn(`a b${c}`)",
        "cn(['a b', 'c'].join(''))",
    ] {
        assert!(!same_code("a.tsx", code, &code.replace("a b", "b a")), "{code}");
    }
    assert!(!same_code("a.tsx", "cn(x && 'a', 'b')", "cn(x && 'a b')"));
    assert!(!same_code("a.tsx", "cn('a', 'b' && x)", "cn('a b' && x)"));
    assert!(!same_code("a.tsx", "cn(`a ${x}`)", "cn(`a${x}`)"));
}

#[track_caller]
fn check(path: &str, [base, ours, theirs]: [&str; 3], expected: &str) {
    assert_eq!(merge(path, base, ours, theirs).text, expected);
}

#[test]
fn their_split_arrives_in_our_quotes_and_indentation() {
    let base = "x = cn(\n  \"flex h-9\",\n  y\n)\n";
    let ours = "x = cn(\n\t'flex h-10',\n\ty\n)\n";
    let theirs = "x = cn(\n  \"flex h-9\",\n  \"focus:ring\",\n  y\n)\n";
    check("a.ts", [base, ours, theirs], "x = cn(\n\t'flex h-10',\n\t'focus:ring',\n\ty\n)\n");
    let ours = "x = cn(\n\t'flex h-9',\n\tz\n)\n";
    check("a.ts", [base, ours, theirs], "x = cn(\n\t'flex h-9',\n\t'focus:ring',\n\tz\n)\n");
}

#[test]
fn templates_and_style_sheets_merge_by_class() {
    let versions = ["cn(`a b ${x} c`)", "cn(`b a z ${x} c d`)", "cn(`a b e ${x} f c`)"];
    check("a.ts", versions, "cn(`b e a z ${x} f c d`)");
    let rule = |classes| format!("a {{\n  @apply {classes};\n}}\n");
    let [base, ours, theirs] = ["flex h-9", "flex h-10 px-8", "grid h-8 p-2"].map(rule);
    check("a.css", [&base, &ours, &theirs], &rule("grid h-10 p-2 px-8"));
}
