use crate::merge::classes::{ClassRules, key, listed, meaning, merge, overrides};
use crate::merge::weave::Side;

const RULES: ClassRules = ClassRules { has_default_spacing: true };

fn merged(lists: [&str; 3]) -> Option<String> {
    merge(lists[0], lists[1], lists[2], Side::Ours, RULES)
}

#[test]
fn lists_that_mean_the_same() {
    for (a, b) in [
        ("flex p-2 hover:p-4", "hover:p-4  flex\n p-2 flex"),
        ("min-w-[8rem] h-[1px] w-[100%] top-[50%]", "min-w-32 h-px w-full top-1/2"),
        ("h-4 w-4 [&_svg]:w-3 [&_svg]:h-3", "size-4 [&_svg]:size-3"),
        ("px-2 pt-2 pb-2 -ml-1 -mr-1", "p-2 -mx-1"),
        ("!m-0 md:!-mt-1", "m-0! md:-mt-1!"),
        ("w-[var(--x)] h-[--y] text-[length:var(--z)]", "w-(--x) h-(--y) text-(length:--z)"),
        ("data-[disabled]:p-1 group-data-[on]/a:m-1", "data-disabled:p-1 group-data-on/a:m-1"),
        ("[&>*]:p-1 [&_[data-a=b]]:m-1", "*:p-1 **:data-[a=b]:m-1"),
        ("[&:has([data-a='b'])]:p-1 has-[:checked]:m-1", "has-data-[a=b]:p-1 has-checked:m-1"),
        ("dark:hover:p-1 aria-[busy=true]:m-1", "hover:dark:p-1 aria-busy:m-1"),
        ("w-[16px] p-[3px]", "w-4 p-0.75"),
        ("ring-[3px] z-[1] bg-black/[0.5] flex-shrink-0", "ring-3 z-1 bg-black/50 shrink-0"),
        ("translate-x-[-50%] w-[calc(1px_+_2%)]", "-translate-x-1/2 w-[calc(1px+2%)]"),
    ] {
        assert_eq!(key(a, RULES), key(b, RULES));
    }
}

#[test]
fn lists_that_do_not() {
    for (a, b) in [
        ("p-4 px-2", "px-2 p-4"),
        ("h-8 h-9", "h-9 h-8"),
        ("p-4 px-2 py-2", "p-2 px-4 py-4"),
        ("text-sm leading-none", "leading-none text-sm"),
        ("*:hover:p-1", "hover:*:p-1"),
        ("w-[16px]", "w-16"),
        ("text-[1rem]", "text-4"),
        ("ml-2", "ms-2"),
        ("m-0", "m-0!"),
        ("[&:hover]:p-1", "hover:p-1"),
    ] {
        assert_ne!(key(a, RULES), key(b, RULES));
    }
    let own_spacing = ClassRules { has_default_spacing: false };
    assert_eq!(meaning("min-w-[8rem]", own_spacing), "min-w-[8rem]");
    assert_eq!(meaning("min-w-[--spacing(32)]", own_spacing), "min-w-32");
    assert!(overrides("data-on:p-2", "data-[on]:px-1") && !overrides("px-1", "p-2"));
    assert_eq!(listed(r#""a b", 'c ' + "d-[\"e\"]""#), ["a", "b", "c", "d-[\"e\"]"]);
}

#[test]
fn the_users_class_wins() {
    for (lists, expected) in [
        (["flex", "flex px-8", "flex p-2"], "flex p-2 px-8"),
        (["flex", "px-8 flex", "flex p-2"], "flex p-2 px-8"),
        (["flex", "flex p-8", "flex px-2"], "flex p-8"),
        (["h-9 px-4", "h-10 px-4", "h-8 px-3"], "h-10 px-3"),
        (["h-9 px-4", "h-10 px-4", "px-4"], "h-10 px-4"),
        (["ml-2 flex", "ms-2 flex", "ml-3 grid"], "ms-2 grid"),
        (["flex", "flex ms-2", "flex ml-3"], "flex ms-2"),
        (["border shadow-sm", "border", "border shadow-xs p-1"], "border p-1"),
        (["h-4 w-4", "h-4 w-6", "size-4 flex"], "h-4 w-6 flex"),
        (["h-4 w-4", "size-4 flex", "h-5 w-4"], "h-5 w-4 flex"),
        (["h-4 w-4", "size-5", "size-4 grow"], "size-5 grow"),
        (["h-9 w-9", "h-10 w-9", "size-8"], "size-8 h-10"),
        (["text-sm", "text-lg", "text-sm leading-none"], "text-lg leading-none"),
        (["flex", "leading-6 flex", "flex text-sm"], "text-sm leading-6 flex"),
        (["p-4 px-2", "px-2 p-4", "p-4 px-3"], "p-4"),
        (["min-w-[8rem] p-1", "p-1 min-w-32", "min-w-[8rem] p-2"], "p-2 min-w-32"),
    ] {
        assert_eq!(merged(lists).as_deref(), Some(expected), "{lists:?}");
    }
}

#[test]
fn or_it_is_a_conflict() {
    for lists in [
        ["flex", "flex px-8", "flex px-2!"],
        ["flex", "flex rounded-t-lg", "flex rounded-l-sm"],
        ["px-4 py-2", "py-2", "p-3"],
        ["focus:bg-a", "focus:bg-b", "focus-visible:bg-a"],
        ["zoom-in-95", "zoom-in-90", "zoom-in-50"],
        ["tw-flex", "tw-flex tw-px-8", "tw-flex tw-p-2"],
        ["`a bg-${", "`a b bg-${", "`a text-${"],
    ] {
        assert_eq!(merged(lists), None, "{lists:?}");
    }
}

#[test]
fn the_result_has_the_wrapping_of_one_side() {
    let [base, ours, theirs] = ["\"a b\"", "{`a b x`}", "'a',\n  'b c'"];
    assert_eq!(merge(base, ours, theirs, Side::Ours, RULES).unwrap(), "{`a b x c`}");
    assert_eq!(merge(base, ours, theirs, Side::Theirs, RULES).unwrap(), "'a',\n  'b x c'");
    for (lists, expected) in [
        (["'a b'", "'a ' + 'b x'", "'a b c'"], "'a ' + 'b x c'"),
        (["'a', 'b'", "'a x', 'b'", "'a', 'b', 'c'"], "'a x', 'b', 'c'"),
        (["'a'", "'a x'", "\"a b-['c']\""], "\"a x b-['c']\""),
        (["}-5 a b ${", "}-5 a x b ${", "}-5 a ${"], "}-5 a x ${"),
        (["`\n  a\n  b\n`", "`\n  a x\n  b\n`", "`a b c`"], "`\n  a x\n  b c\n`"),
    ] {
        assert_eq!(merged(lists).as_deref(), Some(expected));
    }
}
