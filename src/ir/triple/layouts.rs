//! The data layout that LLVM gives a triple, from a table that `tools/layouts.py` generates.
//!
//! The table first lists the vendors, systems, environments and object formats that it tells apart. Then come sections,
//! each headed `since RELEASE ARCH...`. A rule in one has five columns: the words that each of those four parts must be
//! among, or `*`, and the layout. The first rule that fits counts, in the last section for the architecture.

use super::Triple;
use crate::ir::Dialect;

const TABLE: &str = include_str!("layouts.txt");

pub(super) fn find(triple: Triple<'_>, dialect: Dialect) -> Option<&'static str> {
    let mut sections = TABLE.split("\nsince ");
    let lists = sections.next()?;
    // A version may follow a word, so the longest that fits is meant.
    let word = |part: &str, fits: &dyn Fn(&str) -> bool| {
        let words = lists.lines().find_map(|line| line.strip_prefix(part))?;
        words.split_whitespace().filter(|word| fits(word)).max_by_key(|word| word.len())
    };
    let words = [
        word("vendor", &|word| triple.vendor == word),
        word("os", &|word| triple.os.starts_with(word)),
        word("environment", &|word| triple.environment.starts_with(word)),
        word("format", &|word| triple.environment.ends_with(word)),
    ];
    let rules = sections.filter_map(|section| {
        let (head, rules) = section.split_once('\n')?;
        let (since, architectures) = head.split_once(' ')?;
        (since.parse::<u32>().ok()? <= dialect.major() && architectures.split(' ').any(|arch| arch == triple.arch))
            .then_some(rules)
    });
    rules.last()?.lines().find_map(|rule| {
        let (conditions, layout) = rule.trim_start().rsplit_once('\t')?;
        let holds =
            |(listed, word): (&str, Option<&str>)| listed == "*" || listed.split(' ').any(|other| Some(other) == word);
        conditions.split('\t').zip(words).all(holds).then_some(layout)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::DataLayout;

    #[test]
    fn each_release_reads_its_own_layouts() {
        for section in TABLE.split("\nsince ").skip(1) {
            let dialect = Dialect::nearest(section[..2].parse().unwrap());
            for (_, layout) in section.lines().skip(1).map(|rule| rule.rsplit_once('\t').unwrap()) {
                assert_eq!(DataLayout::parse(layout.as_bytes(), dialect).err(), None, "{layout}");
            }
        }
    }
}
