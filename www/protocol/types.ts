// Generated from src/protocol by `./x protocol`. Do not edit.

export type Action = { "Configure": Options } | { "Open": Export } | { "Apply": Export } | { "Select": Subject } | { "Download": Download } | { "Copy": Export } | { "Pin": string } | "PickFunction" | "PickSecond" | "DropSecond" | { "ToSourceTab": string };

export type Annotation = {
/**
 * The note goes after this position: the end of an argument, or else of the line.
 */
position: Position,
/**
 * Empty where only the tone matters, as for an instruction in a dead block.
 */
text: string, tone: Tone, subject: Subject, };

export type Bar = { label: Text,
/**
 * From 0 to 1.
 */
share: number,
/**
 * Like `1,204 bits`.
 */
amount: string, };

export type BitField = {
/**
 * In bits from the start of the window; the lowest bit of a byte comes first.
 */
start: number, bits: number, label: Text, };

export type Body = { "Table": Table } | { "Figure": Figure } | { "Prose": Array<Text> };

export type Bookmark = {
/**
 * The step to fall back on.
 */
step: number,
/**
 * The last step, however many there are.
 */
end: boolean, meaning: Meaning | null,
/**
 * The name of the function shown, without its `@`.
 */
function: string | null,
/**
 * The selection, like `@f:%x`.
 */
selection: string | null, unsigned: boolean,
/**
 * The main panel that the user has chosen.
 */
panel: number | null,
/**
 * Whether the source hides debug info. Without it, the reader's own choice holds.
 */
hideDebug: boolean | null, };

export type Bytes = {
/**
 * Where `bytes` starts in the file.
 */
offset: number, bytes: Array<number>, fields: Array<BitField>, };

export type Cause = { text: Text, subject: Subject | null, step: number | null, line: number | null,
/**
 * The name and `file:line` in the program's source.
 */
origin: string | null,
/**
 * The tighter result that holds here, and that LLVM does not find.
 */
loss: Text | null,
/**
 * A chain for each other input that matters.
 */
branches: Array<Array<Cause>>, };

export type Column = { title: string, width: Width, };

export type Comparison = {
/**
 * Its profile.
 */
profile: Profile,
/**
 * Whether it keeps use-list order.
 */
useListOrder: boolean, };

export type Cursor = {
/**
 * How many steps have happened: 0 is the start. Anything past the last step is the end.
 */
step: number,
/**
 * The function to show, as a [`FunctionEntry::id`]. A selection in another function comes first, and `None`
 * follows the step.
 */
function: number | null, selection: Subject | null,
/**
 * The user last stepped rather than clicked: the function shown and the rows in focus follow the step, not
 * the selection.
 */
follow_step: boolean,
/**
 * Read integers as unsigned, where LLVM prints them as signed.
 */
unsigned: boolean, front: Front,
/**
 * The step at which a lesson's question waits. The page goes no further, and frames tell nothing of what follows.
 */
question: number | null, };

export type Download = { label: string, file_name: string, export: Export, };

export type DumpEntry = { title: string, line: number,
/**
 * It is the one that was read, by choice or as the one that IPSCCP meets.
 */
is_chosen: boolean, };

export type Export = "Input" | "Source" | { "Tsv": TableQuery } | { "Json": TableQuery } | "Rewritten" | "Bitcode" | "Promoted" | "Function" | "Reproducer" | { "Remedy": number };

export type Extent = { start: Position, end: Position, };

export type Figure = { "Graph": GraphState } | { "Picture": Picture } | { "Shuffle": Shuffle } | { "Lattice": LatticePath } | { "Causes": Array<Cause> } | { "Remedies": Remedies } | { "Bytes": Bytes } | { "Bars": Array<Bar> };

export type Frame = { step: number,
/**
 * What just happened, and why.
 */
sentence: Text,
/**
 * What a `;; at` comment in the source has to say here.
 */
note: Text | null,
/**
 * The index of the step's phase.
 */
phase: number | null,
/**
 * What the step is about, and where that stands in the source.
 */
subject: Subject | null, extent: Extent | null,
/**
 * The function that the panels show.
 */
function: FunctionEntry | null, selection: Selection | null,
/**
 * The most important first.
 */
panels: Array<Panel>,
/**
 * The cursor, to keep in a draft or to pass to the next run.
 */
bookmark: Bookmark, };

export type Front = "All" | "Automatic" | { "Chosen": number };

export type FuncSpec = {
/**
 * Ask for no least size and no savings.
 */
force: boolean,
/**
 * How many clones a round may make, for each function that has a call worth one.
 */
maxClones: number,
/**
 * The most rounds. The constants in one round's clones may be worth more clones in the next.
 */
maxIters: number,
/**
 * Smaller functions are left to the inliner.
 */
minFunctionSize: number,
/**
 * The code that a clone must save, in percent of the function's size.
 */
minCodesizeSavings: number,
/**
 * The time that a clone must save, in percent of the function's size.
 */
minLatencySavings: number,
/**
 * The gain from inlining a function that is passed, in percent of the size, beyond which nothing else is asked.
 */
minInliningBonus: number,
/**
 * How many times its own size a function's clones may add up to.
 */
maxCodesizeGrowth: number,
/**
 * The address of a variable that may change counts as a constant.
 */
onAddress: boolean,
/**
 * Numbers and structs count as constants, and not only pointers.
 */
forLiteralConstant: boolean, };

export type FunctionEntry = { id: number,
/**
 * Without its `@`.
 */
name: string, demangled: string | null, line: number, blocks: number,
/**
 * The first step that happens in it.
 */
step: number | null, };

export type Graph = { key: number,
/**
 * In source order.
 */
nodes: Array<GraphNode>,
/**
 * A node's edges are in the order of its successors, so `true` comes before `false`.
 */
edges: Array<GraphEdge>, };

export type GraphEdge = { subject: Subject | null, from: number, to: number,
/**
 * `true`, `false`, a case, or nothing.
 */
label: string, };

export type GraphNode = { subject: Subject | null, title: string,
/**
 * A few short lines of IR.
 */
lines: Array<string>,
/**
 * The least width in characters, which leaves room for notes.
 */
columns: number,
/**
 * It says what passes along the edges that lead through it.
 */
is_label: boolean, };

export type GraphNote = { node: number, line: number, text: string, tone: Tone, };

export type GraphState = {
/**
 * Fetch and lay out the [`Graph`] again only when this changes, or after a new run.
 */
key: number,
/**
 * In the order of the graph's nodes and edges.
 */
nodes: string, edges: string,
/**
 * The node to keep in sight.
 */
focus: number | null, notes: Array<GraphNote>, };

export type Interval = {
/**
 * Its place on the number line, from 0 to 1. The scale need not be linear.
 */
from: number, to: number,
/**
 * Its first and last member.
 */
first: string, last: string, };

export type LatticePath = { points: Array<LatticePoint>,
/**
 * The labels at the two ends of the number line, for an integer.
 */
axis: [string, string] | null, };

export type LatticePoint = { step: number, level: Level, label: string,
/**
 * It lies after the cursor's step.
 */
future: boolean,
/**
 * What it covers of the number line: two intervals for a range that wraps.
 */
intervals: Array<Interval>, };

export type Level = "Unknown" | "Undef" | "Constant" | "NotConstant" | "Range" | "Overdefined";

export type Match = { title: string, detail: string, subject: Subject,
/**
 * The search is its whole name.
 */
exact: boolean, };

export type Matches = {
/**
 * The best first.
 */
matches: Array<Match>,
/**
 * How many more there are.
 */
more: number,
/**
 * What comes near, if neither these nor any function matches.
 */
hint: Text | null, };

export type Meaning = { subject: string, kind: string, nth: number, };

export type Notice = { severity: Severity, text: Text, extent: Extent | null, offers: Array<Offer>,
/**
 * It is about a lesson's notes, and so for the lesson's author alone.
 */
about_notes: boolean, };

export type Offer = { label: string, action: Action, };

export type Options = {
/**
 * The algorithm whose steps are recorded.
 */
view: View,
/**
 * Do not repair pasted text.
 */
strict: boolean,
/**
 * Which of several pass dumps to read, from 1.
 */
dump: number | null,
/**
 * Which of several modules in an archive, an object file or a bitcode file to read, from 1.
 */
member: number | null,
/**
 * The release to follow. By default it is the one that the input names as its producer, or else the oldest that
 * can read it.
 */
llvm: Release | null,
/**
 * The enumerator to follow. Any but the default also decides the release.
 */
profile: Profile,
/**
 * Keep use-list order, as `llvm-as` does.
 */
useListOrder: boolean,
/**
 * A second enumerator to show beside the first.
 */
compare: Comparison | null,
/**
 * Keep to this function, named with or without its `@`.
 */
function: string | null,
/**
 * Arguments, loads, calls and variables to fix before solving, each like `@f:%x=7` or `@g=7`.
 */
pins: Array<string>,
/**
 * Have IPSCCP specialize functions, with these settings.
 */
specialize: FuncSpec | null,
/**
 * Calls for IPSCCP to specialize whatever they save, each like `@f:%call`, or `@f:%entry+2` if it has no result.
 */
specializeCalls: Array<string>,
/**
 * Widen booleans to `i32` where the triple is not PowerPC's.
 */
ppc32: boolean, };

export type Overview = {
/**
 * The input has errors. The rest, and every later answer, is about the last run that had none, if any.
 */
stale: boolean,
/**
 * There is a run to ask about.
 */
ready: boolean,
/**
 * The input is not plain UTF-8 (bitcode, UTF-16): the editor should show [`Export::Source`] in its place.
 */
decoded: boolean,
/**
 * The input is bitcode.
 */
bitcode: boolean,
/**
 * The release whose results these are.
 */
llvm: Release,
/**
 * Errors and warnings about the input, then the view's own notices.
 */
notices: Array<Notice>,
/**
 * The pass dumps, if the input holds several. [`Options::dump`] counts them from 1.
 */
dumps: Array<DumpEntry>,
/**
 * The names of the modules, if the input holds several. [`Options::member`] counts them from 1.
 */
members: Array<string>,
/**
 * In a view of IDs, the [`Options::use_list_order`] that comes closer to those of a bitcode input, if one does.
 */
file_use_list_order: boolean | null,
/**
 * The last step.
 */
steps: number, phases: Array<Phase>,
/**
 * The steps that have a [`Frame::note`](super::Frame::note), in rising order.
 */
notes: Array<number>,
/**
 * Those of them whose note asks what the next step does.
 */
questions: Array<number>,
/**
 * The view that the source has notes for, or the first of them.
 */
lesson: View | null,
/**
 * How many functions the module defines.
 */
functions: number,
/**
 * What there is to download besides tables.
 */
downloads: Array<Download>,
/**
 * Where the request's bookmark points in this run.
 */
cursor: Cursor,
/**
 * The run has the very step that the bookmark names.
 */
step_found: boolean, };

export type Panel = { id: number, title: string, slot: Slot,
/**
 * A line under the title. For an empty table, it says why it is empty.
 */
caption: Text, offers: Array<Offer>, body: Body, };

export type PartForm = "band" | "line" | "bar" | "cell" | "ring" | "start" | "middle" | "end";

export type Phase = { title: string,
/**
 * Its first step.
 */
start: number, };

export type Picture = {
/**
 * The stem of the name of its SVG file.
 */
name: string,
/**
 * In pixels, at a size where a character is [`Picture::CHARACTER`] wide.
 */
width: number, height: number,
/**
 * All that it shows, in words, for those who cannot see it.
 */
description: string, parts: Array<PicturePart>, };

export type PicturePart = {
/**
 * A part that keeps its key from one step to the next is seen to move.
 */
key: string, form: PartForm, x: number, y: number, width: number, height: number,
/**
 * Where a part with a new key is seen to come from.
 */
from: [number, number] | null, text: string, tone: Tone,
/**
 * What a click selects.
 */
subject: Subject | null, };

export type Piece = { text: string, role: Role, };

export type Position = { line: number, column: number, };

export type Profile = "llvm22" | "llvm3.9" | "dxil" | "llvm23";

export type Program = {
/**
 * Without a folder. Its ending tells the language.
 */
name: string, text: string,
/**
 * For clang, like `-O2`.
 */
level: string,
/**
 * For clang, as on a command line.
 */
flags: string,
/**
 * The IR was not made from the text and the flags as they are now.
 */
changed: boolean,
/**
 * A compile may overwrite the IR, since the user has neither typed nor opened it.
 */
replaceable: boolean, };

export type ProgramMatch = {
/**
 * The paths under which it is recorded. Empty if it is not known to be any.
 */
paths: Array<string>,
/**
 * Why there is none, or why its lines may be off.
 */
notice: Notice | null, };

export type ProgramNotes = {
/**
 * On variables, checks, branches and divisions. Each goes at the end of its line.
 */
notes: Array<Annotation>,
/**
 * The lines that the step's subject and the selection come from.
 */
step: number | null, selection: number | null,
/**
 * The lines of IR in the selection's function that come from the same line as it does.
 */
related: Array<number>, };

export type Release = 22 | 23;

export type Remedies = { subject: Subject, found: Array<Text>,
/**
 * If not, [`Request::Remedies`](super::Request::Remedies) goes on with the search.
 */
done: boolean, };

export type Request = { "Run": { options: Options, bookmark: Bookmark, } } | { "Frame": { cursor: Cursor, } } | { "Rows": { cursor: Cursor, panel: number, search: string, start: number, count: number, } } | { "Annotations": { cursor: Cursor, first: number, last: number, } } | { "Graph": { key: number, } } | { "SubjectAt": { cursor: Cursor, position: Position, } } | { "Touching": { cursor: Cursor, subject: Subject, forward: boolean, } } | { "Remedies": { cursor: Cursor, } } | { "RunToLine": { cursor: Cursor, line: number, } } | { "Functions": { search: string, start: number, count: number, } } | { "Link": { cursor: Cursor, only_function: boolean, hide_debug: boolean, program: Program | null, } } | { "Find": { search: string, } } | { "MatchProgram": { name: string, text: string, } } | { "ProgramNotes": { cursor: Cursor, paths: Array<string>, first: number, last: number, } } | { "ProgramSubject": { cursor: Cursor, paths: Array<string>, line: number, word: string, } } | { "ChangesAlone": { cursor: Cursor, } } | { "Try": { options: Options, } };

export type Response = { "Overview": Overview } | { "Frame": Frame } | { "Rows": Rows } | { "Annotations": Array<Annotation> } | { "Graph": Graph } | { "Subject": Selection | null } | { "Step": number | null } | { "Remedies": Remedies | null } | { "Functions": { total: number, entries: Array<FunctionEntry>, } } | { "Link": string } | { "Matches": Matches } | { "ProgramMatch": ProgramMatch } | { "ProgramNotes": ProgramNotes } | { "Notice": Notice } | "Accepted" | { "Refused": string };

export type Role = "Plain" | "Code" | { "Name": Subject } | { "Step": number } | { "Line": number } | { "Term": number };

export type Row = { cells: Array<Text>, tone: Tone,
/**
 * What a click selects.
 */
subject: Subject | null,
/**
 * The step that made the row.
 */
step: number | null,
/**
 * How far to indent the first wide cell.
 */
depth: number, };

export type Rows = {
/**
 * How many rows match the search.
 */
total: number, start: number, rows: Array<Row>, };

export type Selection = { subject: Subject,
/**
 * Like `%x`.
 */
name: string, extent: Extent | null,
/**
 * What the view knows of it at this step: `range [0, 10)`, `ID 14`.
 */
state: [string, Tone] | null,
/**
 * Its name and `file:line` in the program's source, or its demangled name.
 */
origin: string | null,
/**
 * The nearest steps that touch it.
 */
previous: number | null, next: number | null, offers: Array<Offer>, };

export type Severity = "error" | "warning" | "note";

export type Shuffle = {
/**
 * The uses that are drawn, in their order in memory.
 */
memory: Array<Text>,
/**
 * The start of the list that a reader would build, as positions in memory. These are the numbers that are written.
 */
reader: Array<number>,
/**
 * How many more uses there are than are drawn.
 */
omitted: number, };

export type Slot = "Main" | "Side" | "Detail";

export type Subject = [number, number, number];

export type Table = { columns: Array<Column>, rows: number,
/**
 * The row to scroll to: the selection's, or else the step's.
 */
focus: number | null,
/**
 * It shows one function. A search and an export take in the others too.
 */
per_function: boolean, };

export type TableQuery = { panel: number, search: string, };

export type Text = Array<Piece>;

export type Tone = "Plain" | "Pending" | "Current" | "Live" | "Good" | "Partial" | "Bad" | "Dead" | "Added" | "Removed" | "Changed" | "Warning" | "Heading";

export type View = "ids" | "metadata" | "uselist" | "bitcode" | "sccp" | "ipsccp" | "bool-to-int";

export type Width = "Number" | "Short" | "Place" | "Wide";
