//! What kind of list a bracket holds, and what each item of it is called.

use oxc_ast::AstType;

use super::{NodeId, Shape, Tree};
use crate::merge::document::{Bracket, Document, Kind, Token};

const MODIFIERS: [&str; 5] = ["export", "default", "declare", "async", "abstract"];
const DECLARING: [&str; 8] =
    ["const", "let", "var", "function", "class", "enum", "interface", "type"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::merge) enum ListKind {
    /// The top level of a script.
    Module,
    /// Statements that run in order.
    Block,
    /// An object, or a JSX element's props: a later member overrides an earlier spread.
    Object,
    Attributes,
    /// Names in any order: a destructuring, a type's members, an export list.
    Names,
    /// CSS rules and declarations, of which the later wins.
    Rules,
    Array,
    Children,
    /// Arguments, parameters and anything else in which the position is the meaning.
    Positional,
}

/// How an item is recognised in another version of its list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::merge) enum Label {
    /// A variable, function, class or type of this name. An edit never passes to an item of another name.
    Declares(String),
    /// A key, a prop, a selector, or a statement of which there is one, such as `return`.
    Key(String),
    Spread(String),
    /// A JSX element with this tag.
    Element(String),
    None,
}

impl ListKind {
    /// Of the list that the token at `opener` opens.
    pub(super) fn of(document: &Document<'_>, opener: usize, is_script: bool) -> Self {
        let token = &document.tokens[opener];
        let before = |steps: usize| {
            opener.checked_sub(steps).map(|index| document.tokens[index].key.as_str())
        };
        let is = |types: &[AstType]| types.iter().any(|it| *it as u8 == token.role);
        match (token.kind, token.key.trim_start()) {
            (Kind::Open(Bracket::Attributes), _) => Self::Attributes,
            (Kind::Open(Bracket::Children), _) => Self::Children,
            (_, "{") if !is_script => Self::Rules,
            (_, "[") if !is_script || is(&[AstType::ArrayExpression]) => Self::Array,
            (_, "{")
                if is(&[
                    AstType::FunctionBody,
                    AstType::BlockStatement,
                    AstType::TSModuleBlock,
                ]) =>
            {
                Self::Block
            }
            (_, "{") if is(&[AstType::ObjectExpression]) => Self::Object,
            (_, "{")
                if is(&[
                    AstType::ObjectPattern,
                    AstType::TSTypeLiteral,
                    AstType::TSInterfaceBody,
                ]) =>
            {
                Self::Names
            }
            (_, "{")
                if before(1) == Some("export")
                    || (before(2), before(1)) == (Some("export"), Some("type")) =>
            {
                Self::Names
            }
            _ => Self::Positional,
        }
    }

    /// `previous` is the last token of code before `token` in this list, or the opening of the last inner list.
    pub(super) fn starts_item(self, previous: &Token, token: &Token) -> bool {
        let is_text = |token: &Token| matches!(token.kind, Kind::Text | Kind::Space);
        match self {
            // `interface A extends B, C {}` is one statement.
            Self::Module | Self::Block => token.starts_item && previous.kind != Kind::Comma,
            Self::Children if is_text(token) => !is_text(previous),
            _ => token.starts_item,
        }
    }
}

impl Label {
    pub(super) fn of(tree: &Tree<'_>, list: ListKind, code: &[NodeId]) -> Self {
        let keys: Vec<&str> = code.iter().map(|id| tree.first_token(*id).key.as_str()).collect();
        let first_list =
            code.iter().position(|id| tree[*id].shape != Shape::Token).unwrap_or(code.len());
        let is_tag = |id: &NodeId| {
            matches!(tree[*id].shape, Shape::List(ListKind::Attributes | ListKind::Children))
        };
        if tree.first_token(code[0]).kind == Kind::Comment {
            return Self::None;
        }
        if keys[0] == "<" && code.iter().any(is_tag) {
            return Self::Element(keys[1..first_list].concat());
        }
        let whole = |ids: &[NodeId]| -> String {
            let tokens = ids.iter().flat_map(|id| &tree.document.tokens[tree[*id].tokens.clone()]);
            tokens
                .filter(|token| token.kind != Kind::Comma)
                .map(|token| token.key.as_str())
                .collect()
        };
        let up_to = |ends: &[&str]| {
            keys[..first_list].iter().take_while(|key| !ends.contains(key)).copied().collect()
        };
        match list {
            ListKind::Module | ListKind::Block => Self::of_statement(tree, code, &keys),
            ListKind::Attributes if keys[0] == "{" => Self::Spread(whole(code)),
            ListKind::Object | ListKind::Names if keys[0] == "..." => Self::Spread(whole(code)),
            ListKind::Attributes => Self::Key(
                keys[0].to_owned()
                    + &keys[1..]
                        .iter()
                        .take(if keys.get(1) == Some(&":") { 2 } else { 0 })
                        .copied()
                        .collect::<String>(),
            ),
            ListKind::Object | ListKind::Names if first_list == 0 => Self::Key(whole(&code[..1])),
            ListKind::Object | ListKind::Names => Self::Key(up_to(&[":", "=", "?", ",", ";"])),
            ListKind::Rules => match keys.iter().position(|key| *key == "{") {
                Some(block) => Self::Key(whole(&code[..block])),
                None if keys[0].starts_with('@') && keys[0] != "@apply" => Self::Key(whole(code)),
                None => Self::Key(keys[0].to_owned()),
            },
            ListKind::Array | ListKind::Children | ListKind::Positional => Self::None,
        }
    }

    fn of_statement(tree: &Tree<'_>, code: &[NodeId], keys: &[&str]) -> Self {
        let start = keys.iter().take_while(|key| MODIFIERS.contains(key)).count();
        let is_word = |position: usize| {
            code.get(position).is_some_and(|id| tree.first_token(*id).kind == Kind::Word)
        };
        match &keys[start..] {
            [keyword, name, ..] if DECLARING.contains(keyword) && is_word(start + 1) => {
                Self::Declares((*name).to_owned())
            }
            // A destructuring is known by its first name.
            [keyword, "[", ..] if DECLARING.contains(keyword) => Self::Key(format!(
                "[{}",
                tree.document.tokens[tree[code[start + 1]].tokens.start + 1].key
            )),
            ["{", ..] | ["type", "{", ..] if start > 0 && !keys.contains(&"from") => {
                Self::Key(keys[..keys.len().min(2)].concat())
            }
            [name, ".", "displayName", "=", ..] => Self::Key(format!("{name}.displayName")),
            ["return", ..] => Self::Key("return".to_owned()),
            _ => Self::None,
        }
    }

    /// Whether two items with different labels of this kind are different things, however alike they look.
    pub(in crate::merge) fn is_name(&self) -> bool {
        matches!(self, Self::Declares(_) | Self::Key(_) | Self::Spread(_))
    }
}
