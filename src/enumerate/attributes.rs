//! The IDs of attribute lists, attribute groups and comdats. All count from 1, and 0 stands for
//! none.
//!
//! A group is one set of attributes at one place: the function, its result or a parameter. A list
//! is its groups.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Action, Cause, Enumerator, Event};
use crate::ir::attributes::{Attr, AttrSlot};
use crate::ir::{AttrList, AttrSet, Comdat, Module};
use crate::sort::SharedSort;
use crate::trace::Observer;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct AttributeGroup {
    pub slot: AttrSlot,
    pub set: AttrSet,
}

/// The IDs of a list's groups.
type Groups = SmallVec<[u32; 4]>;

#[derive(Clone, Default)]
pub(super) struct AttributeTable {
    lists: Vec<Groups>,
    list_ids: FxHashMap<Groups, u32>,
    /// By the index of an [`AttrList`].
    ids_by_handle: Vec<u32>,
    groups: Vec<AttributeGroup>,
    group_ids: FxHashMap<AttributeGroup, u32>,
    comdats: Vec<Comdat>,
    comdat_ids: SecondaryMap<Comdat, u32>,
}

impl AttributeTable {
    pub(super) fn new(module: &Module) -> Self {
        AttributeTable { ids_by_handle: vec![0; module.attributes.list_count()], ..Self::default() }
    }
}

impl<O: Observer<Event>> Enumerator<'_, O> {
    /// The IDs of each list's groups.
    pub(crate) fn attribute_lists(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.attributes.lists.iter().map(Groups::as_slice)
    }

    pub(crate) fn attribute_groups(&self) -> &[AttributeGroup] {
        &self.attributes.groups
    }

    pub(crate) fn comdats(&self) -> &[Comdat] {
        &self.attributes.comdats
    }

    #[inline]
    pub(crate) fn attribute_list_id(&self, list: AttrList) -> u32 {
        self.attributes.ids_by_handle[list.index()]
    }

    /// A global variable's attributes are written as a list that has only function attributes.
    pub(crate) fn variable_attributes_id(&self, set: AttrSet) -> u32 {
        let group =
            self.attributes.group_ids.get(&AttributeGroup { slot: AttrSlot::Function, set });
        group.and_then(|&group| self.attributes.list_ids.get(&[group][..])).copied().unwrap_or(0)
    }

    pub(crate) fn comdat_id(&self, comdat: Comdat) -> u32 {
        self.attributes.comdat_ids[comdat]
    }

    #[inline]
    pub(super) fn add_attributes(&mut self, list: AttrList) {
        if !list.is_empty() && self.attribute_list_id(list) == 0 {
            let slots = self.module.attributes.slots(list);
            let mut groups: SmallVec<[_; 8]> =
                slots.map(|(slot, set)| AttributeGroup { slot, set }).collect();
            if self.profile.function_attributes_last {
                groups.shared_sort_by_key(|group| group.slot == AttrSlot::Function);
            }
            self.attributes.ids_by_handle[list.index()] = self.add_list(&groups);
        }
    }

    pub(super) fn add_variable_attributes(&mut self, set: AttrSet) {
        if !set.is_empty() {
            self.add_list(&[AttributeGroup { slot: AttrSlot::Function, set }]);
        }
    }

    fn add_list(&mut self, list: &[AttributeGroup]) -> u32 {
        let mut groups = Groups::new();
        for &group in list {
            groups.push(self.add_group(group));
        }
        let next = self.attributes.lists.len() as u32 + 1;
        let id = *self.attributes.list_ids.entry(groups.clone()).or_insert(next);
        if id == next {
            self.attributes.lists.push(groups);
            self.emit(Action::AttributeList(id), Cause::Site);
        }
        id
    }

    fn add_group(&mut self, group: AttributeGroup) -> u32 {
        let next = self.attributes.groups.len() as u32 + 1;
        let id = *self.attributes.group_ids.entry(group).or_insert(next);
        if id == next {
            self.attributes.groups.push(group);
            self.emit(Action::AttributeGroup(id), Cause::Site);
            for attr in &self.module.attributes[group.set] {
                if let Attr::Type(_, ty) = *attr {
                    self.add_type(ty, Cause::Attribute);
                }
            }
        }
        id
    }

    pub(super) fn add_comdat(&mut self, comdat: Comdat) {
        if self.comdat_id(comdat) == 0 {
            self.attributes.comdats.push(comdat);
            self.attributes.comdat_ids[comdat] = self.attributes.comdats.len() as u32;
            self.emit(Action::Comdat(comdat), Cause::Site);
        }
    }
}
