use super::*;

const TITLE: &str = r#"const Title = React.forwardRef<
  HTMLDivElement,
  React.HTMLAttributes<HTMLDivElement>
>(({ className, ...props }, ref) => (
  <div
    ref={ref}
    className={cn("a", className)}
    {...props}
  >
    <b />
  </div>
))
Title.displayName = "Title"

export { Title }
"#;

const PLAIN_TITLE: &str = "function Title() {}";

const BUTTON: &str = "export interface Props
\textends A,
\t\tB {
\tasChild?: boolean;
}

export const Button = forwardRef<HTMLButtonElement, Props>(
\t// why
\t(props, ref) => {
\t\tconst text = `a
\t\tb`;
\t\treturn <button {...props} ref={ref} />;
\t},
);
";

/// The user's version after it has followed `theirs`.
fn followed(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let [new_base, new_ours, new_theirs] = align_components("a.tsx", [base, ours, theirs])?;
    assert_eq!(new_theirs, theirs);
    let mirrored = align_components("a.tsx", [base, theirs, ours]);
    assert_eq!(mirrored, Some([new_base, new_theirs, new_ours.clone()]));
    Some(new_ours)
}

#[test]
fn an_expression_is_returned_with_its_edits() {
    let ours = TITLE.replace("<b />", "<b onClick={() => ref.current} />");
    let expected = r#"function Title({ className, ...props }: React.HTMLAttributes<HTMLDivElement>) {
  return (
    <div
      className={cn("a", className)}
      {...props}
    >
      <b onClick={() => ref.current} />
    </div>
  )
}

export { Title }
"#;
    assert_eq!(followed(TITLE, &ours, PLAIN_TITLE).unwrap(), expected);
}

#[test]
fn a_deleted_interface_is_inlined() {
    let ours = BUTTON.replace("boolean;", "boolean;\n\tbusy?: boolean; // mine");
    let expected = "// why
export function Button(props: A &
\tB & {
\t\tasChild?: boolean;
\t\tbusy?: boolean; // mine
\t}) {
\tconst text = `a
\t\tb`;
\treturn <button {...props} />;
}";
    assert_eq!(followed(BUTTON, &ours, "function Button() {}").unwrap().trim(), expected);
}

#[test]
fn an_interface_that_is_still_wanted_stays() {
    let used_twice = format!("{BUTTON}let other: Props\n");
    for (ours, theirs) in [
        (used_twice.as_str(), "function Button() {}"),
        (BUTTON, "interface Props {}\nfunction Button() {}"),
    ] {
        let text = followed(BUTTON, ours, theirs).unwrap();
        assert!(
            text.starts_with("export interface Props") && text.contains("(props: Props) {"),
            "{text}"
        );
    }
}

#[test]
fn the_form_is_that_of_the_other_side() {
    let base = "const A = forwardRef(function A(p: P, r: R) { return <a ref={r} /> })\nconst B = (p) => <b />";
    assert_eq!(
        followed(base, base, "const A = () => 1\nfunction B() {}").unwrap(),
        "const A = (p: P) => { return <a /> }\nfunction B(p) {\n  return <b />\n}",
    );
}

#[test]
fn an_edit_to_what_would_be_dropped_stops_the_rewrite() {
    for ours in [
        TITLE.replace("  HTMLDivElement,", "  HTMLElement,"),
        TITLE.replace("\"Title\"", "\"Heading\""),
        TITLE.replace("ref={ref}", "").replace("<b />", "<b ref={ref} />"),
        TITLE.replace("<b />", "{list.map((ref) => <b ref={ref} />)}"),
        TITLE.replace("Title =", "Title: Mine ="),
    ] {
        assert_eq!(followed(TITLE, &ours, PLAIN_TITLE), None, "{ours}");
    }
    assert_eq!(followed(TITLE, TITLE, TITLE), None);
    assert_eq!(followed(TITLE, PLAIN_TITLE, PLAIN_TITLE), None);
}
