//! From a file of the program that was compiled to the IR: which recorded file it is, and what comes from each line.

use super::Document;
use super::origin::{fields, frames, is_library_file, operand, string};
use crate::explain::report::{self, Site};
use crate::ir::debug_info::DiField;
use crate::ir::{Global, Inst, Md, MdKind, Record, RecordKind, Value};
use crate::sort::SharedSort;
use rustc_hash::FxHashMap;

/// Which of the module's files a text is.
pub(crate) enum Identity {
    /// `differs` if the module records an MD5 sum, and the text has another.
    Known {
        paths: Vec<String>,
        differs: bool,
    },
    /// These files have its name, and no checksum tells which it is.
    Ambiguous(Vec<String>),
    Unknown,
}

/// Whether two paths may be one file: the shorter is the end of the longer.
pub(crate) fn is_same_file(recorded: &[u8], asked: &str) -> bool {
    let parts =
        |path: &str| path.rsplit(['/', '\\']).filter(|&part| part != ".").map(str::to_owned).collect::<Vec<_>>();
    parts(&String::from_utf8_lossy(recorded)).iter().zip(parts(asked)).all(|(recorded, asked)| *recorded == asked)
}

/// The sums that a text has with either kind of line end, with and without a byte-order mark: its lines are the same.
fn checksums(text: &str) -> Vec<String> {
    let unix = text.replace("\r\n", "\n");
    let windows = unix.replace('\n', "\r\n");
    let with_marks = |text: &str| ["", "\u{feff}"].map(|mark| format!("{:x}", md5::compute([mark, text].concat())));
    let mixed = Some(text).filter(|&text| text != unix && text != windows);
    [&*unix, &*windows].into_iter().chain(mixed).flat_map(with_marks).collect()
}

struct RecordedFile {
    path: String,
    md5: Option<String>,
    is_library: bool,
}

impl Document {
    /// A browser tells a file's name but not its folder, and a crate has many a `mod.rs`. So the checksum comes first.
    pub(crate) fn identify(&self, name: &str, text: &str) -> Identity {
        const MD5_DIGITS: usize = 32;
        let module = &self.module;
        let recorded = |node| {
            let path = string(module, node, DiField::Filename)?;
            let md5 = string(module, node, DiField::Checksum).filter(|sum| sum.len() == MD5_DIGITS);
            Some(RecordedFile { path, md5, is_library: is_library_file(module, node) })
        };
        let mut files: Vec<RecordedFile> = module.metadata.iter().filter_map(recorded).collect();
        let paths = |files: &mut dyn Iterator<Item = &RecordedFile>| {
            let mut paths: Vec<String> = files.map(|file| file.path.clone()).collect();
            paths.shared_sort();
            paths.dedup();
            paths
        };
        let sums = if files.iter().any(|file| file.md5.is_some()) { checksums(text) } else { Vec::new() };
        let same = paths(&mut files.iter().filter(|file| file.md5.as_ref().is_some_and(|sum| sums.contains(sum))));
        if !same.is_empty() {
            return Identity::Known { paths: same, differs: false };
        }
        files.retain(|file| is_same_file(file.path.as_bytes(), name));
        if files.iter().any(|file| !file.is_library) {
            files.retain(|file| !file.is_library);
        }
        let paths = paths(&mut files.iter());
        let Some(longest) = paths.iter().max_by_key(|path| path.len()) else { return Identity::Unknown };
        if !paths.iter().all(|path| is_same_file(path.as_bytes(), longest)) {
            return Identity::Ambiguous(paths);
        }
        // A replacement character stands for bytes that the text no longer has, so its sum proves nothing.
        let differs = files.iter().any(|file| file.md5.is_some()) && !text.contains(char::REPLACEMENT_CHARACTER);
        Identity::Known { paths, differs }
    }
}

/// Something in the IR that comes from a line.
#[derive(Clone, Copy)]
pub(crate) enum Product {
    /// Also one of a function that was inlined at that line.
    Inst(Inst),
    Site(Site),
    /// A value that a local variable gets there, or has if it is declared there.
    Variable {
        variable: Md,
        value: Value,
    },
    /// A function or a global variable, with the node that describes it.
    Global {
        node: Md,
        global: Global,
    },
}

/// What comes from the lines of one file.
pub(crate) struct LineIndex {
    pub paths: Vec<String>,
    /// By line, and then in the module's order.
    products: Vec<(u32, Product)>,
    lines: FxHashMap<Value, u32>,
}

impl LineIndex {
    pub fn new(document: &Document, paths: Vec<String>) -> LineIndex {
        let module = &document.module;
        let mut index = LineIndex { paths, products: Vec::new(), lines: FxHashMap::default() };
        for global in module.all_globals() {
            index.add_global(document, global);
        }
        for &function in document.functions() {
            for inst in module.function_insts(function) {
                for record in module.records(inst) {
                    index.add_variable(document, record, module.previous_inst(inst));
                }
                for line in index.lines_at(document, module[inst].debug_loc) {
                    index.add(line, inst.into(), Product::Inst(inst));
                }
            }
            for site in report::sites(module, function) {
                let lines = |inst: Inst| index.lines_at(document, module[inst].debug_loc);
                let lines = site.located(module).map(lines).find(|lines| !lines.is_empty()).unwrap_or_default();
                index.products.extend(lines.into_iter().map(|line| (line, Product::Site(site))));
            }
        }
        index.products.shared_sort_by_key(|&(line, _)| line);
        index
    }

    fn add(&mut self, line: u32, value: Value, product: Product) {
        self.products.push((line, product));
        self.lines.entry(value).or_insert(line);
    }

    /// The lines in this file of a node and of the calls that it was inlined at, the innermost first.
    fn lines_at(&self, document: &Document, node: Option<Md>) -> Vec<u32> {
        let all = node.into_iter().flat_map(|node| frames(&document.module, node));
        let own = all.filter(|frame| self.paths.iter().any(|path| path.as_bytes() == frame.file));
        let mut lines: Vec<u32> = own.map(|frame| frame.line).collect();
        lines.dedup();
        lines
    }

    fn add_global(&mut self, document: &Document, global: Global) {
        let module = &document.module;
        let Some(attached) = module[global].attachments.iter().find(|it| it.kind == MdKind::DBG) else { return };
        let node = operand(module, attached.node, DiField::Var).unwrap_or(attached.node);
        if let Some(&line) = self.lines_at(document, Some(node)).first() {
            self.add(line, global.into(), Product::Global { node, global });
        }
    }

    /// mem2reg gives its records line 0. One that follows its value stands for the assignment that computed it.
    fn add_variable(&mut self, document: &Document, record: Record, previous: Option<Inst>) {
        let module = &document.module;
        let (RecordKind::Value, &[location, variable, expression]) = (module[record].kind, module[record].args())
        else {
            return;
        };
        // With an expression, the variable is only computed from the value.
        let is_whole = module.metadata.as_expression(expression).is_some_and(<[u64]>::is_empty);
        let Some(value) = module.metadata.as_value(location).filter(|_| is_whole) else { return };
        let Some(&declared) = self.lines_at(document, Some(variable)).first() else { return };
        let location = value.as_inst().filter(|&inst| Some(inst) == previous).and_then(|inst| module[inst].debug_loc);
        let inlined_at = |location| fields(module, location)?.operand(DiField::InlinedAt);
        let location = location.filter(|&location| inlined_at(location) == inlined_at(module[record].debug_loc));
        let assigned = self.lines_at(document, location).first().copied().filter(|&line| line >= declared);
        let line = assigned.unwrap_or(declared);
        self.products.push((line, Product::Variable { variable, value }));
        if !value.is_constant() {
            self.lines.entry(value).or_insert(line);
        }
    }

    /// What comes from each of the lines `first..=last` that makes anything.
    pub fn between(&self, first: u32, last: u32) -> impl Iterator<Item = &[(u32, Product)]> {
        let start = self.products.partition_point(|&(line, _)| line < first);
        let end = self.products.partition_point(|&(line, _)| line <= last).max(start);
        self.products[start..end].chunk_by(|a, b| a.0 == b.0)
    }

    pub fn on(&self, line: u32) -> impl Iterator<Item = Product> + Clone {
        self.between(line, line).next().unwrap_or_default().iter().map(|&(_, product)| product)
    }

    /// A block is at the first of its instructions that has a line.
    pub fn line_of(&self, document: &Document, value: Value) -> Option<u32> {
        match value.as_block() {
            Some(block) => document.module.block_insts(block).find_map(|inst| self.lines.get(&inst.into()).copied()),
            None => self.lines.get(&value).copied(),
        }
    }
}
