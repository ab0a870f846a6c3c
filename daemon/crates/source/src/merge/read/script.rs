//! Reads TypeScript and JavaScript.
//!
//! Parentheses and semicolons are soft because the tree's shape is compared too: wherever one
//! changes the meaning, it changes what some node covers.

use oxc_ast::ast::PropertyKey;
use oxc_ast::{AstKind, AstType};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use oxc_syntax::identifier::is_identifier_name;

use super::class_lists::ClassStrings;
use super::grammar::{is_item, is_only_parameter, is_terminated, last_item_end, plain_key, wraps};
use super::jsx;
use super::tape::{Cling, Tape};
use crate::merge::classes::ClassRules;
use crate::merge::document::{Bracket, Document, Kind, Token};
use crate::parse::{parse, parse_with_tokens};

pub(super) fn read<'t>(path: &str, text: &'t str, rules: ClassRules) -> Option<Document<'t>> {
    // While it collects tokens, oxc fails an assertion on some texts that do not parse.
    parse(path, text, |_| ()).ok()?;
    let walk = parse_with_tokens(path, text, |program, lexemes| {
        let mut walk =
            Walk { tape: Tape::new(text, lexemes), ancestors: Vec::new(), nodes: Vec::new() };
        walk.visit_program(program);
        let tokens = walk.tape.finish(&program.comments);
        (ClassStrings::find(text, program).fold(tokens, rules), walk.nodes)
    });
    let (tokens, mut nodes) = walk.ok()?;
    // A template, a sum or a pair of braces inside a class list is only its spelling.
    let lists: Vec<&Token> = tokens.iter().filter(|token| token.kind == Kind::Classes).collect();
    nodes.retain(|(_, span)| {
        let started = lists.partition_point(|list| list.span.start <= span.start as usize);
        lists[..started].last().is_none_or(|list| list.span.end < span.end as usize)
    });
    let firm = tokens.iter().filter(|token| !token.soft && token.kind != Kind::Comment);
    let ends: Vec<usize> = firm.map(|token| token.span.end).collect();
    let index = |offset: u32| ends.partition_point(|&end| end <= offset as usize);
    let shape = nodes.iter().map(|(ty, span)| (*ty as u8, index(span.start)..index(span.end)));
    Some(Document { shape: shape.collect(), class_rules: rules, ..Document::new(text, tokens)? })
}

struct Walk<'a, 't> {
    tape: Tape<'t>,
    ancestors: Vec<AstKind<'a>>,
    nodes: Vec<(AstType, Span)>,
}

impl<'a> Visit<'a> for Walk<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if let Some(&parent) = self.ancestors.last() {
            self.mark(node, parent);
        }
        self.ancestors.push(node);
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        self.ancestors.pop();
        let Some(parent) = self.ancestors.last().copied() else { return };
        if let Some(end) = last_item_end(node) {
            self.tape.trail(end);
        }
        if self.lacks_parentheses(node, parent).is_some() {
            let end = node.span().end as usize;
            self.tape.add(Cling::Previous, Token::unwritten(end, ")", Kind::Close));
        }
        if is_terminated(node, parent) {
            self.tape.terminate(node.span());
        }
    }
}

impl<'a> Walk<'a, '_> {
    fn mark(&mut self, node: AstKind<'a>, parent: AstKind<'a>) {
        let span = node.span();
        let in_children = matches!(parent, AstKind::JSXElement(_) | AstKind::JSXFragment(_));
        match node {
            AstKind::JSXExpressionContainer(it) if in_children && jsx::is_space(it) => {
                return jsx::space(&mut self.tape, span);
            }
            AstKind::ParenthesizedExpression(it) => {
                return self.parentheses(span, wraps(&it.expression, parent));
            }
            AstKind::TSParenthesizedType(_) => return self.parentheses(span, Bracket::Call),
            AstKind::EmptyStatement(_) => {
                let index = self.tape.index(span.start);
                self.tape.fold_guard(index);
                return self.soften(index);
            }
            _ => {}
        }
        if let Some(bracket) = self.lacks_parentheses(node, parent) {
            let open = Token::unwritten(span.start as usize, "(", Kind::Open(bracket));
            self.tape.add(Cling::Next, open);
        }
        self.mark_optional(node, parent);
        jsx::mark(&mut self.tape, node);
        if let Some(first) = self.tape.first(span) {
            first.starts_item |= is_item(node, parent);
            match node {
                AstKind::StringLiteral(_) | AstKind::IdentifierName(_) => {}
                _ => first.role = node.ty() as u8,
            }
        }
        let is_shape = match node {
            AstKind::StringLiteral(_) | AstKind::IdentifierName(_) | AstKind::JSXText(_) => false,
            AstKind::TSUnionType(union) => union.types.len() > 1,
            _ => true,
        };
        if is_shape {
            self.nodes.push((node.ty(), span));
        }
    }

    /// Marks what formatters add or drop, other than wrapping parentheses and list punctuation.
    fn mark_optional(&mut self, node: AstKind, parent: AstKind) {
        let span = node.span();
        let first = self.tape.index(span.start);
        let after = self.tape.index(span.end);
        match node {
            AstKind::FormalParameters(_) if is_only_parameter(node, parent) => {
                if self.tape.tokens[first].key == "(" {
                    self.parentheses(span, Bracket::Parameter);
                }
            }
            AstKind::NewExpression(it) if it.arguments.is_empty() => {
                let callee_end = it.type_arguments.as_ref().map_or(it.callee.span(), |it| it.span);
                (self.tape.index(callee_end.end)..after).for_each(|index| self.soften(index));
            }
            AstKind::TSUnionType(_) => match self.tape.first(span) {
                Some(bar) if bar.key == "|" => (bar.kind, bar.soft) = (Kind::LeadingBar, true),
                _ => {
                    let bar = Token::unwritten(span.start as usize, "|", Kind::LeadingBar);
                    self.tape.add(Cling::Next, bar);
                }
            },
            AstKind::TSTypeParameterDeclaration(_) | AstKind::TSTypeParameterInstantiation(_) => {
                if let [open, .., last, close] = &mut self.tape.tokens[first..after]
                    && (open.key.as_str(), close.key.as_str()) == ("<", ">")
                {
                    (open.kind, close.kind) = (Kind::Open(Bracket::Call), Kind::Close);
                    // `<T,>` needs its comma in a `.tsx` file, so no style may take it away.
                    if last.kind == Kind::Comma {
                        (last.kind, last.soft) = (Kind::Punctuation, true);
                    }
                }
            }
            AstKind::Hashbang(_) if first == after => {
                let line = Token::new(
                    0..span.end as usize,
                    span.source_text(self.tape.text),
                    Kind::Comment,
                );
                self.tape.add(Cling::Written, line);
            }
            AstKind::TSMappedType(_) => self.tape.terminate(Span::new(span.start, span.end - 1)),
            _ => {
                if let Some(PropertyKey::StringLiteral(key)) = plain_key(node)
                    && is_identifier_name(&key.value)
                    && let Some(token) = self.tape.first(key.span)
                {
                    token.key.remove(0);
                }
            }
        }
    }

    fn parentheses(&mut self, span: Span, bracket: Bracket) {
        // After a JSDoc comment they are a cast.
        let before = self.tape.text[..span.start as usize].trim_end();
        let comment = before.strip_suffix("*/").and_then(|it| it.rsplit_once("/*"));
        let soft =
            !comment.is_some_and(|(_, it)| it.contains("@type") || it.contains("@satisfies"));
        if let Some(open) = self.tape.first(span) {
            (open.kind, open.soft) = (Kind::Open(bracket), soft);
        }
        if let Some(close) = self.tape.last(span) {
            close.soft = soft;
        }
    }

    fn lacks_parentheses(&self, node: AstKind, parent: AstKind) -> Option<Bracket> {
        if is_only_parameter(node, parent) {
            let bare = !self.tape.text[node.span().start as usize..].starts_with('(');
            return bare.then_some(Bracket::Parameter);
        }
        let wrapped = match (node, parent) {
            (AstKind::ParenthesizedExpression(_), _) => false,
            (_, AstKind::ReturnStatement(_) | AstKind::ThrowStatement(_)) => true,
            (_, AstKind::ParenthesizedExpression(_) | AstKind::JSXAttribute(_)) => false,
            (_, AstKind::JSXElement(_) | AstKind::JSXFragment(_)) => false,
            (AstKind::JSXElement(_) | AstKind::JSXFragment(_), _) => true,
            (AstKind::ConditionalExpression(_), AstKind::ArrowFunctionExpression(_)) => true,
            _ => false,
        };
        wrapped.then_some(Bracket::Wrap)
    }

    fn soften(&mut self, index: usize) {
        self.tape.tokens[index].soft = true;
    }
}
