//! The strings that a type stands for, and the text of a type as its reader needs it.

use std::sync::Arc;

use indexmap::IndexSet;

use super::jsdoc::unquoted;
use super::lookup::{Meaning, Reader, Space, Type};
use super::resolve::{Field, MAX_DEFINITION_LENGTH, MAX_PROPS};
use super::shape::{Kind, Named, Shape};

/// A package's longer list, such as that of all elements, says less than its name.
const MAX_SPELLED_OUT: usize = 24;
const MAX_ARGUMENT_LENGTH: usize = 80;
const MAX_ARGUMENT_DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Choices {
    /// With their quotes.
    pub texts: Vec<String>,
    /// The type has values besides these.
    pub is_open: bool,
}

impl Reader<'_> {
    pub(super) fn choices(&mut self, of: &Type) -> Choices {
        let each = |shapes: &[Arc<Shape>]| Vec::from_iter(shapes.iter().map(|it| of.inner(it)));
        let choices = self.deeper(|reader| match &of.shape.kind {
            Kind::Literal(text) => Some(Choices { texts: vec![text.clone()], is_open: false }),
            Kind::Nothing => Some(Choices::default()),
            Kind::Union(shapes) => Some(reader.choices_of_any(&each(shapes))),
            Kind::Named(named) => reader.named_choices(of, named),
            Kind::KeyOf(object) => {
                let props = reader.props(&of.inner(object));
                let quoted = |name: &String| serde_json::Value::from(name.as_str()).to_string();
                let is_open = !props.extends.is_empty() || props.own.is_empty();
                Some(Choices { texts: props.own.keys().map(quoted).collect(), is_open })
            }
            Kind::Indexed(object, index) => {
                let types = match reader.elements(&of.inner(object)) {
                    Some(elements) => elements,
                    None => reader.members(&of.inner(object), &of.inner(index))?,
                };
                Some(reader.choices_of_any(&types)).filter(|_| !types.is_empty())
            }
            _ => None,
        });
        choices.unwrap_or(Choices { texts: Vec::new(), is_open: true })
    }

    fn choices_of_any(&mut self, members: &[Type]) -> Choices {
        let mut texts = IndexSet::new();
        let mut is_open = false;
        for member in members {
            let choices = self.choices(member);
            texts.extend(choices.texts);
            is_open |= choices.is_open || texts.len() > MAX_PROPS;
            texts.truncate(MAX_PROPS);
        }
        self.spend(texts.len() / 8);
        Choices { texts: texts.into_iter().collect(), is_open }
    }

    fn named_choices(&mut self, of: &Type, named: &Named) -> Option<Choices> {
        match (self.meaning(&of.scope, named), named.arguments.as_slice()) {
            (Meaning::Argument(argument), _) => Some(self.choices(&argument)),
            (Meaning::Declared(_, shapes), _) => Some(self.choices_of_any(&shapes)),
            (Meaning::Global(name), [inner]) if name == "NonNullable" => {
                Some(self.choices(&of.inner(inner)))
            }
            (Meaning::Global(name), [all, some]) if name == "Exclude" => {
                let mut all = self.choices(&of.inner(all));
                let some = self.choices(&of.inner(some));
                all.texts.retain(|text| some.texts.iter().all(|it| unquoted(it) != unquoted(text)));
                Some(Choices { is_open: all.is_open || some.is_open, ..all })
            }
            _ => None,
        }
    }

    /// The types of `object[keys]`. `None` unless each key has one.
    fn members(&mut self, object: &Type, keys: &Type) -> Option<Vec<Type>> {
        let keys = Some(self.choices(keys)).filter(|keys| !keys.is_open)?;
        let mut fields = self.props(object).own;
        let types = keys.texts.iter().map(|key| {
            Some(fields.swap_remove(unquoted(key))?.types).filter(|types| !types.is_empty())
        });
        Some(types.collect::<Option<Vec<_>>>()?.concat())
    }

    /// Of `typeof LIST`, where `LIST` is declared as a tuple.
    fn elements(&mut self, of: &Type) -> Option<Vec<Type>> {
        let Kind::Query(name) = &of.shape.kind else { return None };
        let found = self.find_from(&of.scope, name, Space::Value)?;
        let list = self.type_of(&found)?;
        let Kind::Tuple(elements) = &list.shape.kind else { return None };
        Some(elements.iter().map(|element| list.inner(element)).collect())
    }

    /// The field's type, with the values in place of a name for a set of them. Also gives the types whose text it holds.
    pub(super) fn spelled(&mut self, field: &Field) -> (String, Vec<Type>) {
        let mut members = Members::default();
        self.spell_field(field, &mut members);
        if members.texts.len() > 1 {
            members.texts.shift_remove("never");
            if field.is_of_a_package {
                members.texts.shift_remove("undefined");
            }
        }
        let is_union = members.texts.len() > 1;
        let enclosed = |text: String| match is_union && members.loose.contains(&text) {
            true => format!("({text})"),
            false => text,
        };
        let texts: Vec<String> = members.texts.into_iter().map(enclosed).collect();
        (
            Some(texts.join(" | ")).filter(|it| !it.is_empty()).unwrap_or("unknown".into()),
            members.types,
        )
    }

    fn spell_field(&mut self, field: &Field, members: &mut Members) {
        members.texts.extend(Some(field.prop.type_text.clone()).filter(|text| !text.is_empty()));
        for alternative in &field.types {
            if members.texts.iter().map(String::len).sum::<usize>() < MAX_DEFINITION_LENGTH {
                self.spell(alternative, members);
            }
        }
    }

    fn spell(&mut self, of: &Type, members: &mut Members) {
        let is_done = self.deeper(|reader| {
            match &of.shape.kind {
                Kind::Union(shapes) => {
                    shapes.iter().for_each(|shape| reader.spell(&of.inner(shape), members));
                    return Some(());
                }
                // A parameter's default is only one of the things that it may be.
                Kind::Named(it) if of.scope.binding(&it.name).is_some_and(|it| it.is_default) => {
                    return None;
                }
                Kind::Named(_) | Kind::KeyOf(_) | Kind::Indexed(..) => {}
                _ => return None,
            }
            let Choices { texts, is_open } = reader.choices(of);
            let is_short = texts.len() <= MAX_SPELLED_OUT || !of.is_of_a_package();
            if !is_open && !texts.is_empty() && is_short {
                members.texts.extend(texts);
                return Some(());
            }
            let Kind::Indexed(object, index) = &of.shape.kind else { return None };
            let field = reader.indexed(&of.inner(object), &of.inner(index))?;
            let has_type = !field.types.is_empty() || !field.prop.type_text.is_empty();
            has_type.then(|| reader.spell_field(&field, members))
        });
        if is_done.is_none() {
            let text = of.with_arguments();
            if matches!(of.shape.kind, Kind::Function(_) | Kind::Conditional(_)) {
                members.loose.push(text.clone());
            }
            members.texts.insert(text);
            members.types.push(of.clone());
        }
    }
}

/// The members of a union as it is being spelled.
#[derive(Default)]
struct Members {
    texts: IndexSet<String>,
    /// Those that need brackets beside a `|`.
    loose: Vec<String>,
    types: Vec<Type>,
}

impl Type {
    /// As written, with each type parameter replaced by its argument.
    pub(super) fn with_arguments(&self) -> String {
        self.substituted(MAX_ARGUMENT_DEPTH)
    }

    fn substituted(&self, depth: usize) -> String {
        let written = self.written();
        if self.scope.bindings.is_empty() || depth == 0 {
            return written;
        }
        let mut text = written.clone();
        for binding in self.scope.bindings.iter().filter(|it| !it.is_default) {
            if !words(&written).any(|word| word == binding.parameter) {
                continue;
            }
            let argument = binding.argument.substituted(depth - 1);
            if argument.len() > MAX_ARGUMENT_LENGTH || is_plumbing(&argument) {
                continue;
            }
            let needs_brackets = argument.contains(" | ") && written != binding.parameter;
            let argument = if needs_brackets { format!("({argument})") } else { argument };
            let pieces = text.split_inclusive(|it| !is_in_word(it)).map(|piece| {
                let word = piece.trim_end_matches(|it| !is_in_word(it));
                [if word == binding.parameter { &argument } else { word }, &piece[word.len()..]]
            });
            text = pieces.flatten().collect();
        }
        text
    }
}

/// The names in a type's text, dots and all.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !is_in_word(it)).filter(|word| !word.is_empty())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_$.".contains(letter)
}

/// Whether a package's type only describes what it passes to callbacks, which a caller seldom has to name.
pub(super) fn is_plumbing(name: &str) -> bool {
    ["State", "Details", "Actions", "RenderProps", "HTMLProps", "RenderFn", "Event"]
        .iter()
        .any(|ending| name.ends_with(ending))
}
