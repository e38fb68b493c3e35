//! Where the bits go: by kind of block, and by function.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::file::BitcodeFile;
use super::{BLOCK_SIZES, FUNCTION_SIZES};
use crate::bitcode::outline::{ItemId, Outline};
use crate::bitcode::schema;
use crate::document::Entity;
use crate::document::names::code;
use crate::protocol::*;
use crate::render::compose::{counted, text};
use crate::sort::SharedSort;

/// A corrupt file can have any number of kinds of block.
const MOST_BARS: usize = 32;

pub(super) struct Sizes {
    /// The bits of each kind of block, without the blocks inside it, largest first.
    blocks: Vec<(u32, u64)>,
    /// The scopes of functions, largest first.
    functions: Vec<u32>,
}

impl Sizes {
    pub fn new(outline: &Outline) -> Sizes {
        let mut blocks = BTreeMap::<u32, u64>::new();
        for id in 0..outline.items.len() as ItemId {
            let bits = outline.bits(id);
            *blocks.entry(outline.item(id).block).or_default() += bits.end - bits.start;
        }
        let mut blocks: Vec<_> = blocks.into_iter().collect();
        blocks.shared_sort_by_key(|&(_, bits)| Reverse(bits));
        blocks.truncate(MOST_BARS);
        let mut functions: Vec<u32> = (1..outline.scopes.len() as u32).collect();
        functions.shared_sort_by_key(|&scope| Reverse(outline.size(outline.scopes[scope as usize].item)));
        Sizes { blocks, functions }
    }

    pub fn panels(&self, sheet: &BitcodeFile) -> [Panel; 2] {
        let bar = |&(block, bits): &(u32, u64)| Bar {
            label: if block == u32::MAX { text!["Header"] } else { text![code(schema::block_name(block))] },
            share: share(sheet, bits),
            amount: counted(bits as usize, "bit"),
        };
        let columns = [
            ("Function", Width::Wide),
            ("Instructions", Width::Number),
            ("Bits", Width::Number),
            ("Share", Width::Number),
        ];
        let about_functions = if self.functions.is_empty() {
            "The file has no function bodies."
        } else {
            "Each function's block with all that it holds, largest first."
        };
        [
            Panel::figure(BLOCK_SIZES, "Bits by block", Figure::Bars(self.blocks.iter().map(bar).collect()))
                .caption("Each kind of block, without the blocks inside it."),
            Panel::table(FUNCTION_SIZES, "Bits by function", &columns, self.functions.len() as u32, None)
                .caption(about_functions),
        ]
    }

    pub fn function_row(&self, sheet: &BitcodeFile, index: u32) -> Row {
        let number = self.functions[index as usize];
        let scope = &sheet.outline.scopes[number as usize];
        let bits = sheet.outline.size(scope.item);
        let percent = format!("{:.1}%", 100.0 * share(sheet, bits));
        let cells = [text![sheet.function_name(number)], text![scope.instructions.len()], text![bits], text![percent]];
        Row::new(cells).about(Entity::Record(scope.item))
    }
}

fn share(sheet: &BitcodeFile, bits: u64) -> f64 {
    bits as f64 / (sheet.outline.file.len().max(1) as f64 * 8.0)
}
