//! What the steps of the Metadata view say.

use super::MetadataIds;
use crate::document::names::code;
use crate::enumerate::{Action, Cause, Event, MdClass};
use crate::ir::{Global, Md};
use crate::protocol::Text;
use crate::render::compose::{counted, line_link, text};

impl MetadataIds<'_> {
    pub(super) fn opening(&self) -> Text {
        if self.walk.finished.is_empty() && self.walk.locals.is_empty() {
            return text!["This module uses no metadata. Compile with ", code("-g"), " to get some."];
        }
        text![
            "The enumerator is about to walk the metadata in post-order, note which function reaches each piece, ",
            "and then sort it all to give the IDs."
        ]
    }

    pub(super) fn tell(&self, event: &Event) -> Text {
        let (setup, walk) = (&self.setup, &self.walk);
        let function = event.function(setup.module());
        match event.action {
            Action::Enter(md) => text![
                text!["The walk enters ", setup.name(md), ", ", self.reached(event)],
                ": a node is finished only after its operands."
            ],
            Action::Delay(md) => text![
                text![setup.name(md), " is delayed: it is distinct, and ", self.reached(event)],
                ", which is uniqued and so is finished first."
            ],
            Action::Resume(md) => {
                text![
                    "The delayed ",
                    setup.name(md),
                    " goes on the stack, now that the uniqued nodes above it are finished."
                ]
            }
            Action::Number(md) => {
                let why = match setup.module().metadata.as_node(md) {
                    Some(_) => text!["the walk has been through its operands"],
                    None => text!["it is ", self.reached(event), ", with nothing below it"],
                };
                let place = walk.life(md).place + 1;
                text![
                    setup.name(md),
                    " is finished as number ",
                    place,
                    " and joins ",
                    self.group_name(function),
                    ": ",
                    why,
                    "."
                ]
            }
            Action::Share(md) => self.tell_move(md, event, function),
            Action::SortMetadata => text![
                text!["The sort gives the IDs: ", walk.shared_len, " to the module's group and "],
                text![
                    walk.finished.len() - walk.shared_len,
                    " to those of functions, and in each group first to strings, "
                ],
                "then constants, distinct nodes and uniqued nodes, each in the order of the walk."
            ],
            Action::Incorporate(function) => {
                let outcome = match walk.group(Some(function)).sorted.len() {
                    0 => text!["all its metadata has moved to the module's group"],
                    len => text![
                        "its group takes ",
                        counted(len, "ID"),
                        " from ",
                        walk.shared_len,
                        " on, after the module's"
                    ],
                };
                text![setup.name(function), " is incorporated, to be written: ", outcome, "."]
            }
            Action::Local(md) => {
                let why = match MdClass::of(setup.module(), md) {
                    MdClass::Constant => ", and as function-local metadata it follows the function's group.",
                    _ => ", and a list cannot refer forward, so it follows all the values that lists hold.",
                };
                let id = walk.local_id(function, md).map(|(id, _)| id);
                text![setup.name(md), " gets metadata ID ", id, ": it is ", self.reached(event), why]
            }
            _ => Text::default(),
        }
    }

    fn tell_move(&self, md: Md, event: &Event, by: Option<Global>) -> Text {
        let (setup, life) = (&self.setup, self.walk.life(md));
        let why = match event.cause {
            // The nodes that are being walked have another owner, so this one has just moved.
            Cause::Metadata(node) if self.walk.life(node).owner == life.owner => {
                text![setup.name(node), " has moved there, and the module cannot refer into a function's group"]
            }
            _ => {
                let who = by.map_or_else(|| text!["a declaration"], |function| text![setup.name(function)]);
                text![who, " reaches it too, as ", self.reached(event)]
            }
        };
        text![setup.name(md), " moves from ", self.group_name(life.owner), " to the module's: ", why, "."]
    }

    pub(super) fn group_name(&self, function: Option<Global>) -> Text {
        function
            .map_or_else(|| text!["the module's group"], |function| text!["the group of ", self.setup.name(function)])
    }

    /// What the metadata is to the thing through which the walk came to it.
    fn reached(&self, event: &Event) -> Text {
        let (setup, module) = (&self.setup, self.setup.module());
        let site = event.site.map(|site| setup.mention(site));
        let bang = |name| code(format!("!{}", String::from_utf8_lossy(&module[name])));
        match event.cause {
            Cause::Metadata(node) => text!["an operand of ", setup.name(node)],
            Cause::Named(index) => text!["an entry of ", bang(module.named_metadata[index as usize].name)],
            Cause::Attachment(kind) => text!["the ", bang(module.md_kinds.name(kind)), " attachment of ", site],
            Cause::Record(record) => {
                let line = setup.document.line(record).map(|line| text![" on ", line_link(line)]);
                text!["an operand of the ", setup.name(record), line]
            }
            Cause::Location => text!["a scope in the debug location of ", site],
            _ => text!["an argument of ", site],
        }
    }
}
