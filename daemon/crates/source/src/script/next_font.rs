//! Loads Google fonts in the root layout of a Next app, through `next/font`.

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, CallExpression, Expression, ImportDeclarationSpecifier, JSXAttributeValue,
    JSXOpeningElement, Program,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::layout::{append_entry, insert_after_imports};
use super::references::references;
use super::syntax::{
    Names, Style, attribute, end, escape, imported_as, imports, is_identifier, property, range,
    specifiers, start, variables,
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

/// Where the layout gives the variable of `font` to another Google font, loads `font` in its place with the same options.
pub fn replace_next_font(path: &str, layout: &str, font: &NextFont<'_>) -> Option<String> {
    apply_pass(path, layout, |program, changes| {
        changes.edits.extend(replacement(program, font).into_iter().flatten());
    })
}

/// `None` where the options may not suit the new font, or the old one is loaded a second time.
fn replacement(program: &Program<'_>, font: &NextFont<'_>) -> Option<Vec<Edit>> {
    let (variable, call) = variables(program).find_map(|variable| match &variable.init {
        Some(Expression::CallExpression(call)) if sets_variable(call, font.variable) => {
            Some((variable, call))
        }
        _ => None,
    })?;
    let source = program.source_text;
    let old_loader = &source[range(&call.callee)];
    let mut imported = imports(program).filter(|it| it.source.value == MODULE).flat_map(specifiers);
    let specifier = imported.find(|it| it.local().name == old_loader)?;
    let names = Names::of(program);
    let is_simple = is_identifier(font.import)
        && !names.bound.contains(font.import)
        && font.weights.is_empty()
        && !source[range(&**call)].contains("weight")
        && references(program, old_loader)?.len() == 1;
    let mut places = vec![range(specifier), range(&call.callee)];
    let mut edits: Vec<Edit> =
        places.drain(..).map(|place| Edit::replace(place, font.import)).collect();
    // A constant that is named after the old font would mislead.
    let constant = &source[range(&variable.id)];
    if let Some(uses) =
        references(program, constant).filter(|_| constant == old_loader.to_lower_camel_case())
    {
        let name = names.free(&font.import.to_lower_camel_case());
        places.extend(uses.into_iter().map(|found| found.range).chain([range(&variable.id)]));
        edits.extend(places.into_iter().map(|place| Edit::replace(place, &name)));
    }
    is_simple.then_some(edits)
}

fn plan(program: &Program<'_>, fonts: &[NextFont<'_>]) -> Result<Vec<Edit>, String> {
    let (style, names) = (Style::of(program), Names::of(program));
    let (mut new_imports, mut constants, mut values) = (Vec::new(), String::new(), Vec::new());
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
