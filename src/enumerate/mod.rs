//! The value enumerator: the IDs by which a bitcode file refers to types, values, metadata and
//! attributes.
//!
//! A reader must be able to build each thing from what it has read before, so the parts of a thing
//! get their IDs before the thing itself. One walk over the module numbers all that functions
//! share. Each function is then incorporated, which numbers its own values after the module's, and
//! purged, so that the next one reuses those IDs.
//!
//! There is one enumerator. A [`Profile`] names the rules in which LLVM 22, LLVM 3.9 and the DXIL
//! writer differ.

mod attributes;
mod dxil;
mod event;
mod metadata;
mod profile;
mod types;
mod unfolded;
mod values;
mod walk;

pub(crate) use attributes::AttributeGroup;
pub(crate) use event::{Action, Cause, Event, Stage};
pub(crate) use metadata::MdClass;
pub(crate) use profile::Profile;
pub(crate) use unfolded::unmodelled;

use crate::ir::{Global, Inst, Module, Value};
use crate::trace::{Observer, Silent};

/// The ID tables of a module, and of the function that is incorporated.
#[derive(Clone)]
pub(crate) struct Enumerator<'m, O = Silent> {
    module: &'m Module,
    profile: &'m Profile,
    sorts_constants: bool,
    types: types::TypeTable,
    values: values::ValueTable,
    metadata: metadata::MetadataTable,
    attributes: attributes::AttributeTable,
    /// The function that is incorporated.
    function: Option<Global>,
    /// Whether any function passes metadata to an instruction or has a debug record.
    has_local_metadata: bool,
    /// The instructions that wait for their IDs, until the function's constants have theirs.
    results: Vec<Inst>,
    observer: O,
    /// Where the walk is, for events.
    stage: Stage,
    site: Option<Value>,
}

impl<'m> Enumerator<'m> {
    /// Numbers the module. It must be what [`Profile::lower`] gives, if that gives one.
    pub(crate) fn new(module: &'m Module, profile: &'m Profile, keep_use_list_order: bool) -> Self {
        Self::observed(module, profile, keep_use_list_order, Silent)
    }
}

impl<'m, O: Observer<Event>> Enumerator<'m, O> {
    pub(crate) fn observed(
        module: &'m Module,
        profile: &'m Profile,
        keep_use_list_order: bool,
        observer: O,
    ) -> Self {
        let mut enumerator = Enumerator {
            module,
            profile,
            sorts_constants: profile.sorts_constants(keep_use_list_order),
            types: types::TypeTable::new(module),
            values: values::ValueTable::new(module),
            metadata: metadata::MetadataTable::new(module),
            attributes: attributes::AttributeTable::new(module),
            function: None,
            has_local_metadata: false,
            results: Vec::new(),
            observer,
            stage: Stage::Globals,
            site: None,
        };
        enumerator.walk_module();
        enumerator
    }

    #[inline(always)]
    fn emit(&mut self, action: Action, cause: Cause) {
        if O::ACTIVE {
            self.observer.emit(Event { action, cause, stage: self.stage, site: self.site });
        }
    }

    #[inline(always)]
    fn visit(&mut self, site: impl Into<Value>) {
        if O::ACTIVE {
            self.site = Some(site.into());
        }
    }

    fn begin(&mut self, stage: Stage) {
        self.stage = stage;
        self.site = None;
    }
}
