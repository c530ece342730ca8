//! Orders a table's columns so that every row keeps its keys in their source order.
//!
//! The planner enters at [`Columns::arrange_as_source`]. Each pair of neighbouring keys in a row
//! says that one column stands before another, and the header is a topological order of those
//! rules. So `{shop, jan, mar}` and `{shop, jan, feb}` and `{feb, mar}` give shop, jan, feb, mar.

use super::plan::{Columns, Survey};
use super::value::{next_key, next_key_in_source};
use crate::wire::grammar::MAX_COLUMNS;
use crate::wire::node::{Node, tag};
use crate::wire::order;

/// Some of one group's columns, by their places among its sorted keys.
#[derive(Clone, Copy)]
struct ColumnSet([u64; MAX_COLUMNS / 64]);

impl ColumnSet {
    const EMPTY: Self = Self([0; MAX_COLUMNS / 64]);

    fn insert(&mut self, place: usize) {
        self.0[place / 64] |= 1 << (place % 64);
    }

    fn contains(&self, place: usize) -> bool {
        self.0[place / 64] & (1 << (place % 64)) != 0
    }

    fn is_subset(&self, other: &Self) -> bool {
        core::iter::zip(self.0, other.0).all(|(ours, theirs)| ours & !theirs == 0)
    }
}

impl Columns<'_> {
    /// Links the group's columns in an order that all its maps agree with, if there is one.
    // Not inlined, so that the 8 KiB of rules stay out of the planner's recursion.
    #[inline(never)]
    pub(super) fn arrange_as_source(&mut self, survey: &mut Survey<'_>, group: u32) -> Option<()> {
        let mut predecessors = [ColumnSet::EMPTY; MAX_COLUMNS];
        let mut map = self.get(group).cell as usize;
        while map != 0 {
            self.mark_keys(survey, group, map);
            note_neighbours(survey.nodes, map, &mut predecessors);
            map = Node::at(survey.nodes, map).len as usize;
        }
        let mut shown = ColumnSet::EMPTY;
        let mut last = 0;
        for _ in 0..self.members(group).count() {
            // Of the columns that may come next, the one that the source names first does.
            let (place, id) = self
                .members(group)
                .enumerate()
                .filter(|&(place, _)| !shown.contains(place))
                .filter(|&(place, _)| predecessors[place].is_subset(&shown))
                .min_by_key(|&(_, id)| self.get(id).key)?;
            shown.insert(place);
            self.show_after(group, last, id);
            last = id;
        }
        Some(())
    }

    /// The group's columns, by key.
    fn members(&self, group: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(Some(self.get(group).first), |&id| Some(self.get(id).next))
            .take_while(|&id| id != 0)
    }

    /// Puts the place of each key's column in the spare bits of the key's tag.
    ///
    /// Maps are chained from last to first, so each column ends up named by its earliest key.
    fn mark_keys(&mut self, survey: &mut Survey<'_>, group: u32, map: usize) {
        let mut next = next_key(survey.nodes, map, map);
        let mut id = self.get(group).first;
        let mut place = 0;
        while let Some(key) = next
            && id != 0
        {
            let column = self.get(id);
            let name = Node::at(survey.nodes, column.key as usize);
            let is_in_every_map = column.present == self.get(group).present;
            if is_in_every_map
                || order::compare(name, Node::at(survey.nodes, key), survey.texts).is_eq()
            {
                Node::update(survey.nodes, key, |node| {
                    node.tag = (node.tag & !tag::SPARE) | (place << tag::SPARE_SHIFT);
                });
                self.update(id, |column| column.key = key as u32);
                next = next_key(survey.nodes, map, key);
            }
            id = column.next;
            place += 1;
        }
    }
}

/// Notes, for each marked key of the map, the column of the key before it.
fn note_neighbours(nodes: &[Node], map: usize, predecessors: &mut [ColumnSet; MAX_COLUMNS]) {
    let place_of = |key| (Node::at(nodes, key).tag >> tag::SPARE_SHIFT) as usize;
    let mut key = map + 1;
    while let Some(next) = next_key_in_source(nodes, map, key) {
        predecessors[place_of(next)].insert(place_of(key));
        key = next;
    }
}
