//! What the enumerator's views share: the module as a profile sees it, and names for the things in it.

use std::ops::Deref;
use std::rc::Rc;

use crate::document::clip;
use crate::document::names::{code, named};
use crate::document::{Document, Entity, profiles_on};
use crate::enumerate::{self, Cause, Enumerator, Event};
use crate::ir::{Diagnostic, Dialect, Feature, Fix, Global, Module, Span, Type, TypeData, Value, ValueKind};
use crate::protocol::{Notice, Options, Piece, Profile, Text, View};
use crate::render::compose::{line_link, text};
use crate::render::notices::notice;
use crate::text::print::{Printer, Snippets};
use crate::trace::{Log, Observer, Step};

/// The most bytes of IR in a cell or a sentence.
const MAX_TEXT: usize = 160;

/// The user's document, or the same input read in another dialect.
#[derive(Clone)]
pub(crate) enum Source<'d> {
    Shared(&'d Document),
    Reloaded(Rc<Document>),
}

impl Deref for Source<'_> {
    type Target = Document;

    fn deref(&self) -> &Document {
        match self {
            Source::Shared(document) => document,
            Source::Reloaded(document) => document,
        }
    }
}

pub(crate) struct Setup<'d> {
    pub document: Source<'d>,
    pub options: Options,
    pub rules: enumerate::Profile,
    /// The one function to trace.
    pub only: Option<Global>,
    lowered: Option<(Module, Snippets)>,
    /// How many types the document's own module has.
    own_types: usize,
}

impl<'d> Setup<'d> {
    pub fn new(document: Source<'d>, options: &Options) -> Result<Self, Diagnostic> {
        let dialect = document.module.dialect;
        // The caller's view need not be set, so its profile must count whatever that is.
        if !(Options { view: View::Ids, ..options.clone() }).accepts(dialect) {
            return Err(wrong_dialect(dialect, options));
        }
        let rules = match options.profile {
            Profile::Llvm22 | Profile::Llvm23 => enumerate::Profile::LLVM_22,
            Profile::Llvm39 => enumerate::Profile::LLVM_3_9,
            Profile::Dxil => enumerate::Profile::DXIL,
        };
        Ok(Setup::with_rules(document, options, rules))
    }

    /// With rules that need not be those of any profile.
    pub fn with_rules(document: Source<'d>, options: &Options, rules: enumerate::Profile) -> Self {
        Setup {
            options: options.clone(),
            rules,
            only: options.function.as_deref().and_then(|name| document.function_named(name)),
            lowered: rules.lower(&document.module).map(|module| (module, Snippets::default())),
            own_types: document.module.types.iter().count(),
            document,
        }
    }

    /// The profile that is followed. The default one in the options stands for that of the module's release.
    pub fn profile(&self) -> Profile {
        if self.options.profile == Profile::default() { self.document.llvm().profile() } else { self.options.profile }
    }

    pub fn module(&self) -> &Module {
        self.lowered.as_ref().map_or(&self.document.module, |(module, _)| module)
    }

    pub fn enumerate<O: Observer<Event>>(&self, observer: O) -> Enumerator<'_, O> {
        Enumerator::observed(self.module(), &self.rules, self.options.use_list_order, observer)
    }

    /// Where the profile may differ from its LLVM.
    pub fn notices(&self) -> Vec<Notice> {
        enumerate::unmodelled(self.module()).iter().map(|warning| notice(&self.document, warning)).collect()
    }

    pub fn sorts_constants(&self) -> bool {
        self.rules.sorts_constants(self.options.use_list_order)
    }

    /// The entity, unless it is one that the profile has added and the user cannot select.
    pub fn own(&self, entity: impl Into<Entity>) -> Option<Entity> {
        let (entity, module) = (entity.into(), &self.document.module);
        let is_own = match entity {
            Entity::Type(ty) => ty.index() < self.own_types,
            Entity::Value(value) => match value.kind() {
                ValueKind::Inst(inst) => inst.index() < module.insts.len(),
                ValueKind::Global(global) => global.index() < module.globals.len(),
                _ => true,
            },
            _ => true,
        };
        is_own.then_some(entity)
    }

    /// What `print` prints, cut short if it is long.
    pub fn printed(&self, print: impl FnOnce(&mut Printer)) -> String {
        self.printed_up_to(clip::limit(MAX_TEXT), print)
    }

    pub fn printed_up_to(&self, limit: usize, print: impl FnOnce(&mut Printer)) -> String {
        let snippets = self.lowered.as_ref().map_or(&self.document.snippets, |(_, snippets)| snippets);
        snippets.text(self.module(), limit, print)
    }

    /// The short form for a sentence: `%x`, `i32 7`, `!12`.
    pub fn name(&self, entity: impl Into<Entity>) -> Piece {
        let entity = entity.into();
        match (self.own(entity), entity) {
            (Some(own), _) => self.document.name(own),
            (None, Entity::Value(value)) => code(self.printed(|printer| printer.operand(value))),
            (None, _) => code(self.full_text(entity)),
        }
    }

    /// The form for a table: a value with its type, a node with its contents.
    fn full_text(&self, entity: Entity) -> String {
        let module = self.module();
        match entity {
            Entity::Type(ty) => self.printed(|printer| print_type(printer, module, ty)),
            Entity::Value(value) if value.as_const().is_none() && module.type_of(value) != Type::VOID => {
                format!("{} {}", self.full_text(module.type_of(value).into()), self.name(value).text)
            }
            Entity::Metadata(md) => match (module.metadata.number(md), module.metadata.as_value(md)) {
                (Some(number), _) => format!("!{number} = {}", self.printed(|printer| printer.node(md))),
                (_, Some(value)) => self.full_text(value.into()),
                _ => self.name(entity).text,
            },
            _ => self.name(entity).text,
        }
    }

    pub fn cell(&self, entity: impl Into<Entity>) -> Text {
        text![code(self.full_text(entity.into()))]
    }

    /// The place in the source from which the walk came to what an event is about.
    pub fn site(&self, event: &Event) -> Span {
        let module = self.module();
        let nearest = match event.cause {
            Cause::Metadata(node) => module.metadata.span(node),
            Cause::Named(index) => module.named_metadata[index as usize].span,
            Cause::Record(record) => module[record].span,
            _ => Span::NONE,
        };
        event.site.filter(|_| nearest.is_none()).map_or(nearest, |site| module.span_of(site))
    }

    /// A value by its name, or an instruction without one as "the `store` on line 12".
    pub fn mention(&self, value: Value) -> Text {
        let module = self.module();
        let Some(inst) = value.as_inst().filter(|&inst| module[inst].ty == Type::VOID) else {
            return text![self.name(value)];
        };
        let (opcode, span) = (module[inst].op.name(), module[inst].span);
        let opcode = self.own(inst).map_or_else(|| code(opcode), |entity| named(opcode, entity));
        let line = (!span.is_none()).then(|| text![" on ", line_link(self.document.lines().line_of(span.start))]);
        text!["the ", opcode, line]
    }
}

/// LLVM 22 has no syntax for the typed pointers of its DXIL writer, and prints them as `typedptr(T, SPACE)`, with
/// the body of a named struct.
pub(crate) fn print_type(printer: &mut Printer, module: &Module, ty: Type) {
    match module[ty] {
        TypeData::Ptr { addr_space, pointee: Some(pointee) } if module.has(Feature::OpaquePointers) => {
            printer.put("typedptr(");
            printer.ty(pointee);
            if matches!(module[pointee], TypeData::Named { .. }) {
                printer.put(" = type ");
                printer.struct_body(pointee);
            }
            printer.put(&format!(", {addr_space})"));
        }
        _ => printer.ty(ty),
    }
}

fn wrong_dialect(read_as: Dialect, options: &Options) -> Diagnostic {
    let problem = match options.profile {
        Profile::Llvm39 => {
            "the LLVM 3.9 profile needs text with typed pointers, and this module was read with opaque ones".to_owned()
        }
        _ => format!("this module was read as {read_as}'s IR"),
    };
    let names: Vec<_> = profiles_on(read_as).map(Profile::name).collect();
    let help = format!("use the {} profile", names.join(" or the "));
    Diagnostic::error(Span::NONE, problem).with_help(help).with_fix(Fix::ReadAs(read_as))
}

/// `{2, 0, 1}`, cut short if it is long.
pub(super) fn braced(indices: &[u32]) -> Piece {
    const MOST: usize = 16;
    let shown: Vec<_> = indices.iter().take(clip::limit(MOST)).map(u32::to_string).collect();
    code(format!("{{{}{}}}", shown.join(", "), if indices.len() > clip::limit(MOST) { ", …" } else { "" }))
}

/// The steps of a run. What is not traced, being in another function or past the limit, still takes effect: it
/// counts as part of the step before.
pub(crate) struct Steps<E> {
    pub log: Log<E>,
    only: Option<Global>,
}

impl<E> Steps<E> {
    pub fn new(setup: &Setup) -> Self {
        Steps { log: Log::default(), only: setup.only }
    }

    /// Gives the step from which the event has happened. `concerns` says whether it belongs to a function's trace.
    #[inline]
    pub fn add(&mut self, event: E, concerns: impl FnOnce(Global) -> bool) -> Step {
        if self.only.is_none_or(concerns) {
            self.log.emit(event);
        }
        self.log.steps()
    }
}
