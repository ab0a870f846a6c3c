//! Loads Google fonts in the root layout of a Next app, through `next/font`.

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, CallExpression, Expression, ImportDeclarationSpecifier, JSXAttributeValue,
    JSXOpeningElement, Program,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::layout::{append_entry, delete_entries, insert_after_imports};
use super::references::references;
use super::syntax::{
    Names, Style, attribute, each_tag, end, escape, imported_as, imports, is_identifier, property,
    range, specifiers, start, variables,
};
use super::transform::apply_pass;
use super::{Outcome, edit_user_file};
use crate::edit::Edit;

const MODULE: &str = "next/font/google";
const FAMILIES: [&str; 3] = ["--font-sans", "--font-serif", "--font-mono"];

#[derive(Debug, Clone, Copy)]
pub struct NextFont<'a> {
    /// The name that `next/font/google` exports, such as `Geist_Mono`.
    pub import: &'a str,
    /// Such as `--font-sans`.
    pub variable: &'a str,
    pub subsets: &'a [String],
    pub weights: &'a [String],
    /// Where the font applies, if not to the whole page.
    pub selector: Option<&'a str>,
}

/// Declares each font and sets its variable on `<html>`. Only adds: where the layout gives the
/// variable to another font, the choice is left to the user.
pub fn add_next_fonts(path: &str, layout: &str, fonts: &[NextFont<'_>]) -> Outcome {
    let wanted: Vec<String> =
        fonts.iter().map(|font| format!("`{}` as `{}`", font.import, font.variable)).collect();
    let step =
        format!("load {} from `{MODULE}` and set the variable on `<html>`", wanted.join(", "));
    edit_user_file(path, layout, &step, |program| plan(program, fonts))
}

/// Makes `font` the layout's: it is loaded in place of another Google font with its variable, and its class takes the
/// place of another family's on `<html>`.
pub fn replace_next_font(path: &str, layout: &str, font: &NextFont<'_>) -> Option<String> {
    apply_pass(path, layout, |program, changes| {
        changes.edits.extend(replacement(program, font).into_iter().flatten());
        if FAMILIES.contains(&font.variable) && font.selector.is_none() {
            each_tag(program, "html", |tag, _| {
                changes.edits.extend(family_change(program.source_text, tag, font.variable));
            });
        }
    })
}

fn family_change(source: &str, html: &JSXOpeningElement<'_>, variable: &str) -> Option<Edit> {
    let place = range(attribute(html, "className")?);
    let classes = &source[place.clone()];
    let position = |variable: &str| {
        let class = variable.trim_start_matches('-');
        let starts_a_class = |at: &usize| classes[..*at].ends_with([' ', '"', '\'', '`']);
        let at =
            place.start + classes.match_indices(class).map(|(at, _)| at).find(starts_a_class)?;
        Some(at..at + class.len())
    };
    let old = FAMILIES.into_iter().find_map(position).filter(|_| position(variable).is_none())?;
    Some(Edit::replace(old, variable.trim_start_matches('-')))
}

/// `None` where the user has given the old font options of their own, which may not suit the new one.
fn replacement(program: &Program<'_>, font: &NextFont<'_>) -> Option<Vec<Edit>> {
    let (variable, call) = variables(program).find_map(|variable| match &variable.init {
        Some(Expression::CallExpression(call)) if sets_variable(call, font.variable) => {
            Some((variable, call))
        }
        _ => None,
    })?;
    let source = program.source_text;
    let old_loader = &source[range(&call.callee)];
    let is_old = |it: &ImportDeclarationSpecifier<'_>| it.local().name == old_loader;
    let import = imports(program)
        .find(|it| it.source.value == MODULE && specifiers(it).iter().any(is_old))?;
    let specifier = specifiers(import).iter().find(|it| is_old(it))?;
    let names = Names::of(program);
    let imported = imported_as(program, font.import, &[MODULE]);
    let loader = imported.unwrap_or(font.import);
    if loader == old_loader
        || !is_identifier(loader)
        || (imported.is_none() && names.bound.contains(loader))
    {
        return None;
    }
    let mut edits = vec![Edit::replace(range(&call.callee), loader)];
    if !font.weights.is_empty() || source[range(&**call)].contains("weight") {
        let Argument::ObjectExpression(old) = call.arguments.first()? else { return None };
        let usual =
            ["subsets", "weight", "variable"].iter().filter(|it| property(old, it).is_some());
        (usual.count() == old.properties.len()).then_some(())?;
        edits.push(Edit::replace(range(&**old), options(font, Style::of(program))));
    }
    match (imported, references(program, old_loader)?.len()) {
        (None, 1) => edits.push(Edit::replace(range(specifier), loader)),
        (None, _) => edits.push(Edit::insert(end(specifier), format!(", {loader}"))),
        (Some(_), 1) => {
            let entries =
                Vec::from_iter(specifiers(import).iter().map(|it| (it.span(), is_old(it))));
            edits.extend(delete_entries(source, &entries));
        }
        (Some(_), _) => {}
    }
    // A constant that is named after the old font would mislead.
    let constant = &source[range(&variable.id)];
    if let Some(uses) =
        references(program, constant).filter(|_| constant == old_loader.to_lower_camel_case())
    {
        let name = names.free(&font.import.to_lower_camel_case());
        let places = uses.into_iter().map(|found| found.range).chain([range(&variable.id)]);
        edits.extend(places.map(|place| Edit::replace(place, &name)));
    }
    Some(edits)
}

fn plan(program: &Program<'_>, fonts: &[NextFont<'_>]) -> Result<Vec<Edit>, String> {
    let style = Style::of(program);
    let names = Names::of(program);
    let mut new_imports = Vec::new();
    let mut constants = String::new();
    let mut values = Vec::new();
    let mut family = None;
    for (index, font) in fonts.iter().enumerate() {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || it == '-';
        if !is_identifier(font.import) || !font.variable.chars().all(is_plain) {
            return Err("the font's name or variable is not valid".to_owned());
        }
        if fonts[..index].iter().any(|earlier| earlier.variable == font.variable) {
            return Err(format!("two fonts want `{}`", font.variable));
        }
        let imported = imported_as(program, font.import, &[MODULE]);
        let loader = imported.unwrap_or(font.import);
        let mut calls = variables(program).filter_map(|variable| match &variable.init {
            Some(Expression::CallExpression(call)) => Some(call),
            _ => None,
        });
        match calls.find(|call| sets_variable(call, font.variable)) {
            Some(call) if call.callee.is_specific_id(loader) => continue,
            Some(_) => return Err(format!("it gives `{}` to another font", font.variable)),
            None if imported.is_none() && names.bound.contains(loader) => {
                return Err(format!("it has another `{loader}`"));
            }
            None => {}
        }
        if imported.is_none() && !new_imports.contains(&loader) {
            new_imports.push(loader);
        }
        let mut name = font.import.to_lower_camel_case();
        let is_family = FAMILIES.contains(&font.variable);
        if !is_family || fonts[..index].iter().any(|earlier| earlier.import == font.import) {
            name += &font.variable.trim_start_matches("--font-").to_upper_camel_case();
        }
        let name = names.free(&name);
        constants +=
            &format!("\n\nconst {name} = {loader}({}){}", options(font, style), style.semicolon);
        values.push(format!("{name}.variable"));
        if is_family && font.selector.is_none() {
            family = Some(font.variable.trim_start_matches('-'));
        }
    }
    if values.is_empty() {
        return Ok(Vec::new());
    }
    let mut html = Html { source: program.source_text, style, family, values, edits: Vec::new() };
    html.visit_program(program);
    if html.edits.is_empty() {
        return Err("it has no `<html>` element".to_owned());
    }
    html.edits.extend(declare(program, &new_imports.join(", "), &constants));
    Ok(html.edits)
}

fn sets_variable(call: &CallExpression<'_>, variable: &str) -> bool {
    matches!(call.arguments.first(), Some(Argument::ObjectExpression(options))
        if property(options, "variable").is_some_and(|it| it.is_specific_string_literal(variable)))
}

fn options(font: &NextFont<'_>, style: Style) -> String {
    let mut options = Vec::new();
    for (key, list) in [("subsets", font.subsets), ("weight", font.weights)] {
        if !list.is_empty() {
            let list: Vec<String> = list.iter().map(|entry| style.string(entry)).collect();
            options.push(format!("{key}: [{}]", list.join(", ")));
        }
    }
    options.push(format!("variable: {}", style.string(font.variable)));
    format!("{{ {} }}", options.join(", "))
}

fn declare(program: &Program<'_>, new_imports: &str, constants: &str) -> Vec<Edit> {
    let existing = imports(program)
        .filter(|import| import.source.value == MODULE && import.import_kind.is_value())
        .find_map(|import| match specifiers(import).last()? {
            ImportDeclarationSpecifier::ImportSpecifier(last) => Some((import.span, last.span)),
            _ => None,
        });
    let (mut edits, lines) = match existing {
        _ if new_imports.is_empty() => (Vec::new(), constants.replacen('\n', "", 1)),
        Some((import, last)) => (
            append_entry(program.source_text, import, Some(last), new_imports),
            constants.replacen('\n', "", 1),
        ),
        None => (Vec::new(), Style::of(program).import(new_imports, MODULE) + constants),
    };
    edits.push(insert_after_imports(program, &lines));
    edits
}

struct Html<'p> {
    source: &'p str,
    style: Style,
    /// The class that makes one of the fonts the page's own.
    family: Option<&'p str>,
    values: Vec<String>,
    edits: Vec<Edit>,
}

impl<'a> Visit<'a> for Html<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if let AstKind::JSXOpeningElement(tag) = node
            && &self.source[range(&tag.name)] == "html"
        {
            self.add_classes(tag);
        }
    }
}

impl Html<'_> {
    fn add_classes(&mut self, tag: &JSXOpeningElement<'_>) {
        let old = attribute(tag, "className");
        let old_text = old.map_or("", |old| &self.source[range(old)]);
        let family = self.family.filter(|family| !old_text.contains(family));
        let interpolated = self.values.iter().map(|value| format!("${{{value}}}"));
        let words: Vec<String> =
            family.map(str::to_owned).into_iter().chain(interpolated).collect();
        let words = words.join(" ");
        let edits = match old.and_then(|old| old.value.as_ref()) {
            Some(JSXAttributeValue::StringLiteral(string)) => {
                let text = escape(&string.value, '`');
                vec![Edit::replace(range(&**string), format!("{{`{text} {words}`}}"))]
            }
            Some(JSXAttributeValue::ExpressionContainer(container)) => {
                match container.expression.as_expression() {
                    Some(Expression::TemplateLiteral(template)) => {
                        vec![Edit::insert(end(&**template) - 1, format!(" {words}"))]
                    }
                    Some(Expression::CallExpression(call))
                        if ["cn", "clsx"].iter().any(|name| call.callee.is_specific_id(name)) =>
                    {
                        let family = family.map(|family| self.style.string(family));
                        let added: Vec<String> =
                            family.into_iter().chain(self.values.clone()).collect();
                        let last = call.arguments.last().map(GetSpan::span);
                        let list = Span::new(call.callee.span().end, call.span.end);
                        append_entry(self.source, list, last, &added.join(", "))
                    }
                    Some(other) => vec![
                        Edit::insert(start(other), "`${"),
                        Edit::insert(end(other), format!("}} {words}`")),
                    ],
                    None => Vec::new(),
                }
            }
            _ => {
                let last = tag.attributes.last().map_or(end(&tag.name), end);
                vec![Edit::insert(last, format!(" className={{`{words}`}}"))]
            }
        };
        self.edits.extend(edits);
    }
}
