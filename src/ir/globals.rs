//! Global values (variables, functions, aliases, ifuncs) and comdats.

use super::attributes::AttrKind;
use super::{
    Align, Arg, ArgData, Attachment, AttrList, AttrSet, Block, CallConv, Feature, Module, Run, Span, Str, Type, Value,
};

entity! {
    /// A global value; see [`GlobalData`].
    Global
}

entity! {
    /// A comdat; see [`ComdatData`].
    Comdat
}

keywords! {
    #[derive(Default)]
    Linkage {
        #[default]
        External = "external" 0,
        Appending = "appending" 2,
        Internal = "internal" 3,
        ExternWeak = "extern_weak" 7,
        Common = "common" 8,
        Private = "private" 9,
        AvailableExternally = "available_externally" 12,
        Weak = "weak" 16,
        WeakOdr = "weak_odr" 17,
        LinkOnce = "linkonce" 18,
        LinkOnceOdr = "linkonce_odr" 19,
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Internal | Linkage::Private)
    }
}

keywords! {
    #[derive(Default)]
    Visibility {
        #[default]
        Default = "default" 0,
        Hidden = "hidden" 1,
        Protected = "protected" 2,
    }
}

keywords! {
    DllStorage {
        Import = "dllimport" 1,
        Export = "dllexport" 2,
    }
}

keywords! {
    /// The general model is written as a bare `thread_local`.
    TlsModel {
        GeneralDynamic = "" 1,
        LocalDynamic = "localdynamic" 2,
        InitialExec = "initialexec" 3,
        LocalExec = "localexec" 4,
    }
}

keywords! {
    UnnamedAddr {
        Global = "unnamed_addr" 1,
        Local = "local_unnamed_addr" 2,
    }
}

keywords! {
    CodeModel {
        Tiny = "tiny" 1,
        Small = "small" 2,
        Kernel = "kernel" 3,
        Medium = "medium" 4,
        Large = "large" 5,
    }
}

keywords! {
    /// The code is the marker's bit in [`Variable::sanitizer`].
    Sanitizer {
        NoAddress = "no_sanitize_address" 1,
        NoHwAddress = "no_sanitize_hwaddress" 2,
        MemTag = "sanitize_memtag" 4,
        AddressDynInit = "sanitize_address_dyninit" 8,
    }
}

keywords! {
    ComdatKind {
        Any = "any" 1,
        ExactMatch = "exactmatch" 2,
        Largest = "largest" 3,
        NoDeduplicate = "nodeduplicate" 4,
        SameSize = "samesize" 5,
    }
}

#[derive(Clone, Debug)]
pub struct ComdatData {
    pub name: Str,
    pub kind: ComdatKind,
    pub span: Span,
}

/// What the linker is told about a global. An absent option has the code 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Symbol {
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dll_storage: Option<DllStorage>,
    pub thread_local: Option<TlsModel>,
    pub unnamed_addr: Option<UnnamedAddr>,
    /// Also set where it is implied.
    pub dso_local: bool,
    pub section: Option<Str>,
    pub partition: Option<Str>,
    pub comdat: Option<Comdat>,
    pub align: Option<Align>,
}

impl Symbol {
    /// Whether `dso_local` goes without saying.
    pub fn implies_dso_local(&self) -> bool {
        self.linkage.is_local() || (self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub constant: bool,
    pub externally_initialized: bool,
    pub code_model: Option<CodeModel>,
    /// The codes of its [`Sanitizer`] markers, or-ed together.
    pub sanitizer: u8,
    pub attrs: AttrSet,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub conv: CallConv,
    pub attrs: AttrList,
    pub gc: Option<Str>,
    /// `prefalign`
    pub preferred_align: Option<Align>,
    pub args: Vec<Arg>,
    /// In order, the entry first; none in a declaration.
    pub blocks: Vec<Block>,
    /// From `{` to `}`.
    pub body_span: Span,
    has_operand: [bool; 3],
}

/// A function has these three operands or none. One that is not set is a null pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionOperand {
    Personality,
    Prefix,
    Prologue,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    /// The operand is the initializer, if any.
    Variable(Variable),
    /// See [`FunctionOperand`].
    Function(Function),
    /// The operand is the aliasee.
    Alias,
    /// The operand is the resolver.
    IFunc,
    /// Used before its definition, or removed. It is in none of the module's lists.
    Undefined,
}

#[derive(Clone, Debug)]
pub struct GlobalData {
    pub name: Option<Str>,
    /// The pointer type of the global as a value.
    pub ty: Type,
    /// The type of what it points to; for a function, the function type.
    pub value_type: Type,
    pub kind: GlobalKind,
    pub symbol: Symbol,
    /// Stably sorted by kind. A kind may repeat.
    pub attachments: Vec<Attachment>,
    /// The whole definition, but for a function's body.
    pub span: Span,
    pub(super) operands: Run,
}

impl GlobalData {
    #[inline]
    pub fn as_function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn as_variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            GlobalKind::Function(function) => function.blocks.is_empty(),
            _ => self.operands.len == 0,
        }
    }

    pub fn attach(&mut self, attachment: Attachment) {
        let at = self.attachments.partition_point(|other| other.kind <= attachment.kind);
        self.attachments.insert(at, attachment);
    }
}

impl Module {
    /// A new global of pointer type `ty`, [`GlobalKind::Undefined`] until [`Module::define_global`].
    pub fn add_global(&mut self, name: Option<Str>, ty: Type) -> Global {
        let global = self.globals.push(GlobalData {
            name: None,
            ty,
            value_type: Type::I8,
            kind: GlobalKind::Undefined,
            symbol: Symbol::default(),
            attachments: Vec::new(),
            span: Span::NONE,
            operands: Run::default(),
        });
        self.rename_global(global, name);
        global
    }

    /// Says what a global is, and appends it to the module's list of that kind. A function gets its arguments.
    pub fn define_global(&mut self, global: Global, value_type: Type, mut kind: GlobalKind) {
        if let (GlobalKind::Function(function), Some((_, params, _))) = (&mut kind, self.types.signature(value_type)) {
            let arg = |(position, &ty)| ArgData { ty, name: None, function: global, position, span: Span::NONE };
            function.args = (0..).zip(params).map(|param| self.args.push(arg(param))).collect();
        }
        match kind {
            GlobalKind::Variable(_) => self.variables.push(global),
            GlobalKind::Function(_) => self.functions.push(global),
            GlobalKind::Alias => self.aliases.push(global),
            GlobalKind::IFunc => self.ifuncs.push(global),
            GlobalKind::Undefined => {}
        }
        self[global].value_type = value_type;
        self[global].kind = kind;
    }

    /// Removes globals that nothing uses any more, and the uses that their own operands are.
    pub fn remove_globals(&mut self, globals: &[Global]) {
        for &global in globals {
            self.truncate_operands(global, 0);
            self.rename_global(global, None);
            self[global].kind = GlobalKind::Undefined;
        }
        for list in [&mut self.variables, &mut self.functions, &mut self.aliases, &mut self.ifuncs] {
            list.retain(|&global| !matches!(self.globals[global].kind, GlobalKind::Undefined));
        }
    }

    /// The new name must be free.
    pub fn rename_global(&mut self, global: Global, name: Option<Str>) {
        if let Some(old) = std::mem::replace(&mut self[global].name, name) {
            self.global_names.remove(&old);
        }
        self.global_names.extend(name.map(|name| (name, global)));
    }

    #[inline]
    pub fn global_with_name(&self, name: Str) -> Option<Global> {
        self.global_names.get(&name).copied()
    }

    pub fn find_global(&self, name: &[u8]) -> Option<Global> {
        self.global_with_name(self.strings.get(name)?)
    }

    /// A global's name without its `@`; empty for a numbered one.
    pub fn global_name(&self, global: Global) -> &[u8] {
        self[global].name.map_or(&[], |name| &self[name])
    }

    /// Variables, functions, aliases, then ifuncs: the order of their value IDs.
    pub fn all_globals(&self) -> impl Iterator<Item = Global> + '_ {
        [&self.variables, &self.functions, &self.aliases, &self.ifuncs].into_iter().flatten().copied()
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = Global> + '_ {
        self.functions.iter().copied().filter(|&function| !self[function].is_declaration())
    }

    /// `global` must be a function.
    #[inline]
    pub fn function(&self, global: Global) -> &Function {
        self[global].as_function().expect("the global is a function")
    }

    /// `global` must be a function.
    #[inline]
    pub fn function_mut(&mut self, global: Global) -> &mut Function {
        match &mut self[global].kind {
            GlobalKind::Function(function) => function,
            _ => unreachable!("the global is a function"),
        }
    }

    /// Whether a function has an attribute of its own, as opposed to one on its result or a parameter.
    pub fn has_fn_attr(&self, function: Global, kind: AttrKind) -> bool {
        self.attributes.has(self.attributes.function(self.function(function).attrs), kind)
    }

    pub fn return_type(&self, function: Global) -> Type {
        self.types.signature(self[function].value_type).map_or(Type::VOID, |(ret, ..)| ret)
    }

    pub fn initializer(&self, global: Global) -> Option<Value> {
        self[global].as_variable().and(self.operands(global).first().copied())
    }

    pub fn function_operand(&self, function: Global, which: FunctionOperand) -> Option<Value> {
        self.function(function).has_operand[which as usize].then(|| self.operands(function)[which as usize])
    }

    pub fn set_function_operand(&mut self, function: Global, which: FunctionOperand, value: Value) {
        if self.operands(function).is_empty() {
            let filler_type = self.pointer_to(Type::I1, 0);
            let filler = self.const_null(filler_type);
            self.set_operands(function, &[filler; 3]);
        }
        self.set_operand(function, which as usize, value);
        self.function_mut(function).has_operand[which as usize] = true;
    }

    /// The type of a pointer to `pointee` in this module's dialect.
    #[inline]
    pub fn pointer_to(&mut self, pointee: Type, addr_space: u32) -> Type {
        match self.has(Feature::OpaquePointers) {
            true => self.types.ptr(addr_space),
            false => self.types.typed_ptr(pointee, addr_space),
        }
    }
}
