//! Chooses a table's columns, and works out how many bytes the table saves: [`Columns::plan`].
//!
//! The planner has no memory of its own. Columns live in the nodes that the tape leaves free. And a
//! sorted map no longer needs its count, so that field chains the maps that fall in one column.

use core::cmp::Ordering;

use super::value::{self, next_key};
use crate::wire::grammar::{MAX_COLUMNS, MAX_HEADER_DEPTH, MAX_KEY_BYTES};
use crate::wire::node::{Node, RawTexts, tag};
use crate::wire::order;
use crate::wire::output::Output;

/// What a column holds, in the order in which columns are shown: a row's name before its subtree.
const SCALARS: u32 = 0;
const GROUP: u32 = 1;
const CONTAINERS: u32 = 2;

/// One column, or a whole table as the group of its columns. Columns count from 1, and 0 is none.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    /// The node of one key that names the column.
    pub(super) key: u32,
    /// The next column of the group, by key.
    pub(super) next: u32,
    /// The next column of the group, as shown.
    pub(super) next_shown: u32,
    /// A group's first column, by key.
    pub(super) first: u32,
    /// A group's first column, as shown.
    pub(super) first_shown: u32,
    /// While planning, the first of the chained maps. While writing, the row's value, or 0.
    pub(super) cell: u32,
    /// How many rows have the key.
    pub(super) present: u32,
    /// The flags below, for the values seen so far.
    holds: u32,
}

const HOLDS_CONTAINER: u32 = 1;
/// Some value is not a map with entries, so the column cannot be a group.
const HOLDS_OTHER_THAN_MAP: u32 = 2;

impl Column {
    fn rank(&self) -> u32 {
        match (self.first, self.holds & HOLDS_CONTAINER) {
            (0, 0) => SCALARS,
            (0, _) => CONTAINERS,
            _ => GROUP,
        }
    }
}

#[inline]
pub(super) fn has_entries(node: Node) -> bool {
    node.kind() == tag::MAP && node.link != 0
}

/// The columns of the open tables, kept in the nodes that the tape leaves free.
pub(super) struct Columns<'w> {
    slots: &'w mut [[Node; 2]],
    pub(super) len: u32,
    /// Whether a plan was given up for want of room, which must not pass for the writer's choice.
    pub(super) ran_out: bool,
}

/// The table being planned.
pub(super) struct Survey<'s> {
    pub(super) nodes: &'s mut [Node],
    pub(super) texts: &'s RawTexts<'s>,
    pub(super) root: u32,
    pub(super) rows: i64,
}

impl<'w> Columns<'w> {
    pub(super) fn new(spare: &'w mut [Node]) -> Self {
        Self {
            slots: spare.as_chunks_mut().0,
            len: 0,
            ran_out: false,
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, column: u32) -> Column {
        self.slots.get(column.wrapping_sub(1) as usize).map_or(
            Column::default(),
            |&[links, state]| Column {
                key: links.tag,
                next: links.start,
                next_shown: links.len,
                first: links.link,
                first_shown: state.tag,
                cell: state.start,
                present: state.len,
                holds: state.link,
            },
        )
    }

    #[inline(always)]
    pub(super) fn update(&mut self, column: u32, change: impl FnOnce(&mut Column)) {
        let mut changed = self.get(column);
        change(&mut changed);
        let Column {
            key,
            next,
            next_shown,
            first,
            first_shown,
            cell,
            present,
            holds,
        } = changed;
        if let Some(slot) = self.slots.get_mut(column.wrapping_sub(1) as usize) {
            *slot = [
                Node {
                    tag: key,
                    start: next,
                    len: next_shown,
                    link: first,
                },
                Node {
                    tag: first_shown,
                    start: cell,
                    len: present,
                    link: holds,
                },
            ];
        }
    }

    pub(super) fn add(&mut self, key: u32, next: u32) -> Option<u32> {
        if self.len as usize == self.slots.len() {
            self.ran_out = true;
            return None;
        }
        self.len += 1;
        self.update(self.len, |column| {
            *column = Column {
                key,
                next,
                ..Column::default()
            }
        });
        Some(self.len)
    }

    /// Puts the map at `map` first in the column's chain.
    #[inline]
    pub(super) fn chain(&mut self, column: u32, nodes: &mut [Node], map: usize) {
        self.update(column, |column| {
            Node::update(nodes, map, |node| {
                node.len = core::mem::replace(&mut column.cell, map as u32)
            });
        });
    }

    /// Gives `group` columns for the maps chained to it if that saves bytes, and returns how many
    /// it saves. `credit` is what the group saves by existing at all.
    pub(super) fn plan<const KEEPS_ORDER: bool>(
        &mut self,
        survey: &mut Survey<'_>,
        group: u32,
        depth: usize,
        credit: i64,
    ) -> Option<i64> {
        let mark = self.len;
        let saving = self
            .try_plan::<KEEPS_ORDER>(survey, group, depth)
            .map(|saving| saving + credit);
        if saving.is_some_and(|saving| saving > 0) {
            if !KEEPS_ORDER {
                self.arrange(group);
                return saving;
            }
            if self.arrange_as_source(survey, group).is_some() {
                return saving;
            }
        }
        self.len = mark;
        self.update(group, |group| group.first = 0);
        None
    }

    fn try_plan<const KEEPS_ORDER: bool>(
        &mut self,
        survey: &mut Survey<'_>,
        group: u32,
        depth: usize,
    ) -> Option<i64> {
        // Each map saves its opening brace, and the header costs one.
        let mut saving: i64 = -1;
        let mut map = self.get(group).cell as usize;
        while map != 0 {
            self.gather(survey, group, map)?;
            saving += 1;
            map = Node::at(survey.nodes, map).len as usize;
        }
        let mut id = self.get(group).first;
        while id != 0 {
            let column = self.get(id);
            let mut key = Output::new(&mut []);
            let name = Node::at(survey.nodes, column.key as usize);
            value::key(&mut key, name, survey.texts);
            let key_len = (key.len() <= MAX_KEY_BYTES).then_some(key.len() as i64)?;
            // A field's key, colon and separator go. The key in the header and a separator in every
            // row come.
            saving += i64::from(column.present) * (key_len + 2) - (key_len + 1) - survey.rows;
            if column.holds & HOLDS_OTHER_THAN_MAP == 0
                && column.present > 1
                && depth < MAX_HEADER_DEPTH
            {
                // A group has no cell of its own.
                saving += self
                    .plan::<KEEPS_ORDER>(survey, id, depth + 1, survey.rows)
                    .unwrap_or(0);
            }
            id = column.next;
        }
        Some(saving)
    }

    /// Merges one map's sorted keys into the group's sorted columns.
    #[cfg_attr(for_speed, inline(always))]
    fn gather(&mut self, survey: &mut Survey<'_>, group: u32, map: usize) -> Option<()> {
        let mut previous: u32 = 0;
        let mut id = self.get(group).first;
        let mut next = next_key(survey.nodes, map, map);
        while let Some(key) = next {
            let known = Node::at(survey.nodes, self.get(id).key as usize);
            let order = if id == 0 {
                Ordering::Greater
            } else {
                order::compare(known, Node::at(survey.nodes, key), survey.texts)
            };
            if order == Ordering::Greater {
                if self.len - survey.root >= MAX_COLUMNS as u32 {
                    return None;
                }
                id = self.add(key as u32, id)?;
                match previous {
                    0 => self.update(group, |group| group.first = id),
                    _ => self.update(previous, |column| column.next = id),
                }
            }
            if order != Ordering::Less {
                self.note_value(id, survey.nodes, key + 1);
                next = next_key(survey.nodes, map, key);
            }
            previous = id;
            id = self.get(id).next;
        }
        Some(())
    }

    #[inline]
    fn note_value(&mut self, id: u32, nodes: &mut [Node], value: usize) {
        let node = Node::at(nodes, value);
        self.update(id, |column| {
            column.present += 1;
            if node.is_container() {
                column.holds |= HOLDS_CONTAINER;
            }
            if !has_entries(node) {
                column.holds |= HOLDS_OTHER_THAN_MAP;
            }
        });
        if has_entries(node) {
            self.chain(id, nodes, value);
        }
    }

    /// Shows the column `id` after the column `last`, or first in the group if that is 0.
    #[inline]
    pub(super) fn show_after(&mut self, group: u32, last: u32, id: u32) {
        match last {
            0 => self.update(group, |group| group.first_shown = id),
            _ => self.update(last, |column| column.next_shown = id),
        }
    }

    /// Links the group's columns in the order in which they are shown.
    #[cfg_attr(for_speed, inline(always))]
    fn arrange(&mut self, group: u32) {
        let mut last: u32 = 0;
        for rank in [SCALARS, GROUP, CONTAINERS] {
            let mut id = self.get(group).first;
            while id != 0 {
                if self.get(id).rank() == rank {
                    self.show_after(group, last, id);
                    last = id;
                }
                id = self.get(id).next;
            }
        }
    }
}
