//! An example for an item that brings none.

use super::nesting::{Part, nest};
use super::providers::Bodies;
use super::{Component, Described, Module, Prop};

/// Elements that mean nothing without text in them.
const LABELLED_ELEMENTS: [&str; 4] = ["\"button\"", "\"a\"", "\"label\"", "HTMLButtonElement"];
/// The parts of shadcn's `form`, which only work with what `useForm()` gives.
const FORM_PARTS: [&str; 6] =
    ["Form", "FormControl", "FormField", "FormItem", "FormLabel", "FormMessage"];
const FORM_EXAMPLE: &str = r#"export function Example() {
  const form = useForm({ defaultValues: { email: "" } })
  return (
    <Form {...form}>
      <form onSubmit={form.handleSubmit((values) => console.log(values))}>
        <FormField
          control={form.control}
          name="email"
          rules={{ required: "Enter your email." }}
          render={({ field }) => (
            <FormItem>
              <FormLabel>Email</FormLabel>
              <FormControl>
                <input {...field} />
              </FormControl>
              <FormMessage />
            </FormItem>
          )}
        />
        <button type="submit">Save</button>
      </form>
    </Form>
  )
}
"#;

/// An import and a render with the props that the compiler insists on.
pub fn minimal_usage(component: &Component, import_path: &str) -> String {
    // Where nothing can be made up for a prop, it is left for the reader to fill in.
    let left_open =
        |prop: &Prop| Some(format!("{{/* {} */ undefined!}}", prop.type_text.replace("*/", "")));
    let element = element(&Part::leaf(component), &left_open).unwrap_or_default();
    example(&[component], import_path, &element)
}

/// `components[main]` with its parts in their nesting, inside the providers that they demand. `None` unless that is
/// sure to compile: a required prop may take a value that cannot be made up, or may lie in a package that is not there.
pub fn derived_usage(
    module: &Module,
    components: &[Described],
    main: usize,
    import_path: &str,
) -> Option<String> {
    let named = |name: &str| components.iter().map(|it| &it.component).find(|it| it.name == name);
    if module.source().contains("react-hook-form")
        && let Some(parts) = FORM_PARTS.into_iter().map(named).collect::<Option<Vec<_>>>()
    {
        let import = import(&parts, import_path);
        return Some(format!(
            "import {{ useForm }} from \"react-hook-form\"\n{import}\n\n{FORM_EXAMPLE}"
        ));
    }
    let all: Vec<Component> = components.iter().map(Described::for_example).collect();
    let all: Vec<&Component> = all.iter().collect();
    if all.len() > 1 && !components[main].is_whole {
        return None;
    }
    let bodies = if all.len() > 1 { Bodies::of(module) } else { Bodies::default() };
    let root = nest(&all, all[main], &bodies);
    let used = root.components();
    let is_unknown =
        |it: &Described| !it.is_whole && used.iter().any(|used| used.name == it.component.name);
    if used.len() > 1 && components.iter().any(is_unknown) {
        return None;
    }
    Some(example(&used, import_path, &element(&root, &|_| None)?))
}

fn import(components: &[&Component], import_path: &str) -> String {
    let names = |are_default| {
        let those = components.iter().filter(|it| it.is_default_export == are_default);
        let mut names: Vec<&str> = those.filter_map(|it| it.name.split('.').next()).collect();
        names.sort_unstable();
        names.dedup();
        Some(names.join(", ")).filter(|names| !names.is_empty())
    };
    let named = names(false).map(|names| format!("{{ {names} }}"));
    let bindings: Vec<String> = names(true).into_iter().chain(named).collect();
    format!("import {} from {}", bindings.join(", "), serde_json::Value::from(import_path))
}

fn example(components: &[&Component], import_path: &str, element: &str) -> String {
    let is_taken = components.iter().any(|it| it.name == "Example");
    let name = if is_taken { "Usage" } else { "Example" };
    let result = match element.contains('\n') {
        true => format!("(\n{}  )", indented(element, "    ")),
        false => element.to_owned(),
    };
    let import = import(components, import_path);
    format!("{import}\n\nexport function {name}() {{\n  return {result}\n}}\n")
}

fn indented(text: &str, indent: &str) -> String {
    text.lines().map(|line| [indent, line, "\n"].concat()).collect()
}

/// `otherwise` gives the attribute for a prop whose value cannot be made up.
fn element(part: &Part<'_>, otherwise: &dyn Fn(&Prop) -> Option<String>) -> Option<String> {
    let Component { name, props, extends, .. } = part.component;
    let mut tag = name.clone();
    for prop in props.iter().filter(|prop| !prop.is_optional && prop.name != "children") {
        let value = attribute(prop, part.component).or_else(|| otherwise(prop))?;
        tag.push_str(&format!(" {}={value}", prop.name));
    }
    if !part.children.is_empty() {
        let children = part.children.iter().map(|child| element(child, otherwise));
        let children = children.collect::<Option<Vec<_>>>()?.join("\n");
        return Some(format!("<{tag}>\n{}</{name}>", indented(&children, "  ")));
    }
    let children = props.iter().find(|prop| prop.name == "children");
    let is_labelled = |origin: &String| LABELLED_ELEMENTS.iter().any(|it| origin.contains(it));
    let refuses_children = extends.iter().any(|origin| origin.contains("\"children\""));
    let content = match children.map(|prop| (prop.is_optional, prop.type_text.as_str())) {
        Some((false, text)) if text.contains("ReactNode") && !text.starts_with('(') => "Text",
        Some((false, text)) if text.contains("=>") => "{() => null}",
        Some((false, text)) if text.contains("Element") => "<span />",
        Some((false, _)) => "Text",
        None if extends.is_empty() || refuses_children => "",
        _ if part.holds_text || extends.iter().any(is_labelled) => "Text",
        _ => "",
    };
    Some(if content.is_empty() {
        format!("<{tag} />")
    } else {
        format!("<{tag}>{content}</{name}>")
    })
}

fn attribute(prop: &Prop, component: &Component) -> Option<String> {
    let definition = component
        .types
        .iter()
        .find(|(name, _)| *name == prop.type_text)
        .map(|(_, definition)| definition);
    let type_text = definition.unwrap_or(&prop.type_text);
    let first = type_text.split(" | ").next().unwrap_or_default();
    let value = match first {
        _ if first.starts_with(['"', '\'']) => return Some(first.to_owned()),
        "string" | "any" | "ReactNode" | "React.ReactNode" => return Some("\"Text\"".to_owned()),
        "number" => "0",
        "boolean" => "false",
        "Date" => "new Date()",
        _ if first.starts_with('(') && type_text.ends_with("=> void") => "() => {}",
        _ if first.contains("=>") && !first.starts_with(['{', 'A', 'R']) => return None,
        _ if first.ends_with("[]")
            || first.starts_with("Array<")
            || first.starts_with("ReadonlyArray<") =>
        {
            "[]"
        }
        _ if first.contains("RefObject<") => "{ current: null }",
        _ if first.ends_with("ReactElement") || first.ends_with("JSX.Element") => "<span />",
        _ if first.replace(' ', "").starts_with("Record<string,") => "{}",
        _ => return None,
    };
    Some(format!("{{{value}}}"))
}
