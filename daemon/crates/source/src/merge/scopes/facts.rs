//! What one version of a script binds, uses and repeats.

use std::collections::{BTreeMap, HashMap, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{
    BindingIdentifier, BindingPattern, Expression, IdentifierReference, ObjectPattern, Program,
    PropertyKind, Statement, TSSignature,
};
use oxc_ast_visit::Visit;
use oxc_semantic::{Scoping, SemanticBuilder, SymbolFlags, SymbolId};
use oxc_span::{GetSpan, Span};

use super::Fault;
use crate::merge::header::{Binding, Header};
use crate::script::syntax::declared_names;
use crate::top_level;

/// A name within a top-level declaration.
type Place = Fault;

/// How many references each binding of one name has.
pub(super) type Tally = BTreeMap<Binder, usize>;

#[derive(Default)]
pub(super) struct Facts {
    /// The imports of the header, by local name.
    pub imports: HashMap<String, Binding>,
    pub unused_imports: HashSet<String>,
    pub unbound: BTreeMap<String, Meaning>,
    pub references: HashMap<Place, Tally>,
    /// `references`, summed over the file.
    pub totals: HashMap<String, Tally>,
    pub clashes: HashMap<Clash, Vec<Place>>,
    pub has_jsx: bool,
}

/// Tells the bindings of one name apart, in a way that holds from one version to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binder {
    Global,
    Module,
    Local { hidden_locals: usize },
}

/// What a name is used as. An import that gives a value gives a type too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Meaning {
    Type,
    Value,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Clash {
    kind: ClashKind,
    name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ClashKind {
    Redeclared(Meaning),
    ExportedTwice,
    RepeatedKey,
    /// `props.disabled` beside `{ disabled, ...props }`.
    TakenOutOfRest,
    ReadBeforeDeclared,
}

impl Facts {
    pub(super) fn of(program: &Program<'_>) -> Self {
        let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
        let mut reader = Reader {
            scoping: &scoping,
            facts: Self::default(),
            declaration: None,
            declared: HashSet::new(),
            exported: HashSet::new(),
            taken_out: HashSet::new(),
            reads: Vec::new(),
            deferred: Vec::new(),
        };
        for statement in &program.body {
            reader.declaration = top_level::name(statement).map(str::to_owned);
            reader.exports(statement);
            reader.visit_statement(statement);
        }
        let mut facts = reader.finish();
        let header = Header::of(program, program.source_text);
        facts.imports = header.bindings().map(|it| (it.local.clone(), it.clone())).collect();
        facts
    }
}

struct Reader<'s> {
    scoping: &'s Scoping,
    facts: Facts,
    declaration: Option<String>,
    declared: HashSet<(SymbolId, Meaning)>,
    exported: HashSet<String>,
    /// The properties that a rest element cannot have, because its pattern names them.
    taken_out: HashSet<Property>,
    reads: Vec<(Property, Option<String>)>,
    /// The code around the current node that does not run where it stands, innermost last.
    deferred: Vec<Span>,
}

#[derive(PartialEq, Eq, Hash)]
struct Property {
    object: SymbolId,
    key: String,
}

impl Reader<'_> {
    fn finish(mut self) -> Facts {
        for (property, declaration) in std::mem::take(&mut self.reads) {
            if self.taken_out.contains(&property) {
                let object = self.scoping.symbol_name(property.object);
                self.declaration = declaration;
                self.clash(ClashKind::TakenOutOfRest, &format!("{object}.{}", property.key));
            }
        }
        self.facts
    }

    fn place(&self, name: &str) -> Place {
        Place { name: name.to_owned(), declaration: self.declaration.clone() }
    }

    fn clash(&mut self, kind: ClashKind, name: &str) {
        let place = self.place(name);
        self.facts.clashes.entry(Clash { kind, name: name.to_owned() }).or_default().push(place);
    }

    fn exports(&mut self, statement: &Statement<'_>) {
        let names = match statement {
            Statement::ExportDeclaration(export) => declared_names(&export.declaration),
            Statement::ExportNamedDeclaration(export) => {
                export.specifiers.iter().map(|it| it.exported.name().as_str()).collect()
            }
            Statement::ExportFromDeclaration(export) => {
                export.specifiers.iter().map(|it| it.exported.name().as_str()).collect()
            }
            Statement::ExportAllDeclaration(export) => {
                export.exported.iter().map(|it| it.name().as_str()).collect()
            }
            Statement::ExportDefaultDeclaration(_) => vec!["default"],
            _ => return,
        };
        for name in names {
            if !self.exported.insert(name.to_owned()) {
                self.clash(ClashKind::ExportedTwice, name);
            }
        }
    }

    fn binding(&mut self, id: &BindingIdentifier<'_>) {
        let Some(symbol) = id.symbol_id.get() else { return };
        if self.scoping.symbol_flags(symbol).is_import() && self.scoping.symbol_is_unused(symbol) {
            self.facts.unused_imports.insert(id.name.to_string());
        }
        let declarations = self.scoping.symbol_redeclarations(symbol);
        let Some(own) = declarations.iter().find(|it| it.span == id.span) else { return };
        let imported = SymbolFlags::Import | SymbolFlags::TypeImport;
        for (meaning, flags) in
            [(Meaning::Type, SymbolFlags::Type), (Meaning::Value, SymbolFlags::Value)]
        {
            if own.flags.intersects(flags | imported) && !self.declared.insert((symbol, meaning)) {
                self.clash(ClashKind::Redeclared(meaning), &id.name);
            }
        }
    }

    fn reference(&mut self, id: &IdentifierReference<'_>) {
        let Some(reference) = id.reference_id.get().map(|it| self.scoping.get_reference(it)) else {
            return;
        };
        let binder = reference.symbol_id().map_or(Binder::Global, |symbol| self.binder(symbol));
        if binder == Binder::Global {
            let is_value = reference.is_value() && !reference.is_type();
            let known = self.facts.unbound.entry(id.name.to_string()).or_insert(Meaning::Type);
            if is_value {
                *known = Meaning::Value;
            }
        }
        let is_read =
            reference.is_value() && !reference.is_type() && !reference.flags().is_value_as_type();
        if is_read
            && reference.symbol_id().is_some_and(|symbol| self.is_declared_later(symbol, id.span))
        {
            self.clash(ClashKind::ReadBeforeDeclared, &id.name);
        }
        let place = self.place(&id.name);
        *self.facts.totals.entry(place.name.clone()).or_default().entry(binder).or_default() += 1;
        *self.facts.references.entry(place).or_default().entry(binder).or_default() += 1;
    }

    /// Whether the code at `span` runs before `symbol` has its value.
    fn is_declared_later(&self, symbol: SymbolId, span: Span) -> bool {
        let declared = self.scoping.symbol_span(symbol);
        self.scoping
            .symbol_flags(symbol)
            .intersects(SymbolFlags::BlockScopedVariable | SymbolFlags::Class)
            && span.start < declared.start
            && self.deferred.last().is_none_or(|around| around.contains_inclusive(declared))
    }

    fn binder(&self, symbol: SymbolId) -> Binder {
        let scoping = self.scoping;
        let name = scoping.symbol_ident(symbol);
        let locals = (scoping.scope_ancestors(scoping.symbol_scope_id(symbol))).filter(|scope| {
            *scope != scoping.root_scope_id() && scoping.scope_has_binding(*scope, name)
        });
        match locals.count() {
            0 => Binder::Module,
            count => Binder::Local { hidden_locals: count - 1 },
        }
    }

    fn keys(&mut self, keys: impl Iterator<Item = impl Into<String>>) {
        let mut seen = HashSet::new();
        for key in keys {
            if let Some(repeated) = seen.replace(key.into()) {
                self.clash(ClashKind::RepeatedKey, &repeated);
            }
        }
    }

    fn members(&mut self, members: &[TSSignature<'_>]) {
        self.keys(members.iter().filter_map(|member| match member {
            TSSignature::TSPropertySignature(property) => property.key.static_name(),
            TSSignature::TSMethodSignature(method) => method.key.static_name(),
            _ => None,
        }));
    }

    fn pattern(&mut self, pattern: &ObjectPattern<'_>) {
        let rest = pattern.rest.as_ref().and_then(|rest| rest.argument.get_binding_identifier());
        if let Some(object) = rest.and_then(|id| id.symbol_id.get()) {
            self.taken_out.extend(keys_of(pattern).map(|key| Property { object, key }));
        }
    }

    fn read(&mut self, object: &Expression<'_>, key: &str) {
        if let Expression::Identifier(id) = object.get_inner_expression()
            && let Some(reference) = id.reference_id.get()
            && let Some(object) = self.scoping.get_reference(reference).symbol_id()
        {
            self.reads.push((Property { object, key: key.to_owned() }, self.declaration.clone()));
        }
    }
}

impl<'a> Visit<'a> for Reader<'_> {
    fn leave_node(&mut self, node: AstKind<'a>) {
        if is_deferred(node) {
            self.deferred.pop();
        }
    }

    fn enter_node(&mut self, node: AstKind<'a>) {
        if is_deferred(node) {
            self.deferred.push(node.span());
        }
        match node {
            AstKind::SwitchStatement(switch) => {
                self.keys(switch.cases.iter().filter_map(|case| match case.test.as_ref()? {
                    Expression::StringLiteral(text) => Some(text.value.as_str()),
                    _ => None,
                }))
            }
            AstKind::BindingIdentifier(id) => self.binding(id),
            AstKind::IdentifierReference(id) => self.reference(id),
            AstKind::ObjectExpression(object) => self.keys(
                (object.properties.iter().filter_map(|it| it.as_property()))
                    .filter(|property| property.kind != PropertyKind::Set)
                    .filter_map(|property| property.key.static_name()),
            ),
            AstKind::JSXOpeningElement(element) => {
                self.facts.has_jsx = true;
                let attributes = element.attributes.iter().filter_map(|it| it.as_attribute());
                self.keys(attributes.filter_map(|it| Some(it.name.as_identifier()?.name.as_str())));
            }
            AstKind::JSXFragment(_) => self.facts.has_jsx = true,
            AstKind::TSInterfaceBody(body) => self.members(&body.body),
            AstKind::TSTypeLiteral(literal) => self.members(&literal.members),
            AstKind::ClassBody(class) => {
                self.keys(class.body.iter().filter_map(|it| it.static_name()))
            }
            AstKind::ObjectPattern(pattern) => self.pattern(pattern),
            AstKind::StaticMemberExpression(member) => {
                self.read(&member.object, &member.property.name)
            }
            AstKind::ComputedMemberExpression(member) => {
                if let Some(key) = member.static_property_name() {
                    self.read(&member.object, &key);
                }
            }
            AstKind::BinaryExpression(test) if test.operator.is_in() => {
                if let Expression::StringLiteral(key) = &test.left {
                    self.read(&test.right, &key.value);
                }
            }
            AstKind::VariableDeclarator(variable) => {
                if let (BindingPattern::ObjectPattern(pattern), Some(object)) =
                    (&variable.id, &variable.init)
                {
                    keys_of(pattern).for_each(|key| self.read(object, &key));
                }
            }
            _ => {}
        }
    }
}

fn is_deferred(node: AstKind<'_>) -> bool {
    matches!(
        node,
        AstKind::Function(_)
            | AstKind::ArrowFunctionExpression(_)
            | AstKind::PropertyDefinition(_)
            | AstKind::ExportNamedDeclaration(_)
    )
}

fn keys_of(pattern: &ObjectPattern<'_>) -> impl Iterator<Item = String> {
    pattern.properties.iter().filter_map(|property| Some(property.key.static_name()?.into_owned()))
}
