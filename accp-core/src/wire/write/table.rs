//! Writes arrays of maps, and maps of maps, as tables. The writer offers each container to
//! [`Compact`]'s `try_table`, which asks the planner whether a table is shorter.

use core::iter::successors;

use super::Form;
use super::plan::{Columns, Survey, has_entries};
use super::value::{Layout, Writer, next_key, next_key_in_source};
use crate::Limits;
use crate::wire::grammar::MAX_COLUMNS;
use crate::wire::node::{Node, tag};
use crate::wire::order;

/// The first column that the planner gives out stands for the outermost open table.
const OUTERMOST: u32 = 1;

/// Spare nodes that are enough to plan the tables of a tape of `nodes` nodes. A column takes two
/// and stands for at least two, and every second level of nesting can have a table open.
pub(crate) fn planning_nodes(nodes: usize) -> usize {
    nodes.min((MAX_COLUMNS + 1) * Limits::DEFAULT.depth)
}

/// Gives each map its count again, after the planner has used that field.
pub(crate) fn recount_entries(nodes: &mut [Node]) {
    for map in 0..nodes.len() {
        if Node::at(nodes, map).kind() == tag::MAP {
            let keys = successors(Some(map), |&key| next_key_in_source(nodes, map, key)).skip(1);
            let count = keys.count() as u32;
            Node::update(nodes, map, |map| map.len = count);
        }
    }
}

pub(crate) struct Compact<'w, const KEEPS_ORDER: bool> {
    columns: Columns<'w>,
}

impl<'w, const KEEPS_ORDER: bool> Compact<'w, KEEPS_ORDER> {
    pub(crate) fn new(spare: &'w mut [Node]) -> Self {
        Self {
            columns: Columns::new(spare),
        }
    }

    pub(crate) fn ran_out_of_nodes(&self) -> bool {
        self.columns.ran_out
    }
}

/// The row that follows `previous`, which is a row of the container at `table` or the container
/// itself.
#[inline]
fn next_row<L: Layout>(nodes: &[Node], table: usize, previous: usize) -> Option<usize> {
    let container = Node::at(nodes, table);
    let is_first = previous == table;
    if container.kind() == tag::MAP {
        // A row of a keyed table is the node after its key.
        let previous_key = if is_first { table } else { previous - 1 };
        return L::next_key(nodes, table, previous_key).map(|key| key + 1);
    }
    let row = if is_first {
        table + 1
    } else {
        previous + Node::at(nodes, previous).extent()
    };
    (row < table + container.extent()).then_some(row)
}

impl<const KEEPS_ORDER: bool> Layout for Compact<'_, KEEPS_ORDER> {
    const FORM: Form = Form::Compact;
    const KEEPS_ORDER: bool = KEEPS_ORDER;

    #[inline]
    fn try_table(writer: &mut Writer<'_, '_, Self>, index: usize) -> bool {
        let mut rows: i64 = 0;
        let mut previous = index;
        while let Some(row) = next_row::<Self>(writer.nodes, index, previous) {
            if !has_entries(Node::at(writer.nodes, row)) {
                return false;
            }
            rows += 1;
            previous = row;
        }
        rows > 1 && writer.table(index, rows)
    }
}

impl<const KEEPS_ORDER: bool> Writer<'_, '_, Compact<'_, KEEPS_ORDER>> {
    #[inline(never)]
    fn table(&mut self, index: usize, rows: i64) -> bool {
        let columns = &mut self.layout.columns;
        let Some(root) = columns.add(0, 0) else {
            return false;
        };
        columns.update(root, |root| root.present = rows as u32);
        let mut previous = index;
        while let Some(row) = next_row::<Compact<'_, KEEPS_ORDER>>(self.nodes, index, previous) {
            columns.chain(root, self.nodes, row);
            previous = row;
        }
        let mut survey = Survey {
            nodes: self.nodes,
            texts: self.texts,
            root,
            rows,
        };
        // A row's separator is counted with its first cell, so the commas between the maps are
        // saved too.
        let is_shorter = columns
            .plan::<KEEPS_ORDER>(&mut survey, root, 1, rows - 1)
            .is_some();
        if is_shorter {
            self.rows(index, root);
        }
        self.layout.columns.len = root - 1;
        is_shorter
    }

    fn rows(&mut self, index: usize, root: u32) {
        let is_keyed = Node::at(self.nodes, index).kind() == tag::MAP;
        self.out.push(if is_keyed { b'{' } else { b'[' });
        self.header(root);
        let mut previous = index;
        while let Some(row) = next_row::<Compact<'_, KEEPS_ORDER>>(self.nodes, index, previous) {
            let separator = self.out.len();
            self.out.push(b'|');
            if is_keyed {
                self.key(row - 1);
                self.out.push(b':');
            }
            self.cells(root, row);
            // Only the outermost table breaks lines, and never so that one starts with `@`.
            if root == OUTERMOST
                && let Some([separator, first, ..]) = self.out.written_mut().get_mut(separator..)
                && *first != b'@'
            {
                *separator = b'\n';
            }
            previous = row;
        }
        self.out.push(if is_keyed { b'}' } else { b']' });
    }

    fn header(&mut self, group: u32) {
        let mut separator = b'{';
        let mut id = self.layout.columns.get(group).first_shown;
        while id != 0 {
            let column = self.layout.columns.get(id);
            self.out.push(core::mem::replace(&mut separator, b','));
            self.key(column.key as usize);
            if column.first != 0 {
                self.header(id);
            }
            id = column.next_shown;
        }
        self.out.push(b'}');
    }

    /// Writes the group's cells for the map at `map`, or empty ones if that is 0.
    fn cells(&mut self, group: u32, map: usize) {
        self.find_cells(group, map);
        let mut id = self.layout.columns.get(group).first_shown;
        while id != 0 {
            let column = self.layout.columns.get(id);
            if column.first != 0 {
                self.cells(id, column.cell as usize);
            } else if column.cell != 0 {
                self.value(column.cell as usize);
            }
            id = column.next_shown;
            if id != 0 {
                self.out.push(b',');
            }
        }
    }

    /// Sets each column's cell to the value that the map has for it, or to 0.
    fn find_cells(&mut self, group: u32, map: usize) {
        let mut next = if map == 0 {
            None
        } else {
            next_key(self.nodes, map, map)
        };
        let maps = self.layout.columns.get(group).present;
        let mut id = self.layout.columns.get(group).first;
        while id != 0 {
            let column = self.layout.columns.get(id);
            let is_named = |&key: &usize| {
                let name = Node::at(self.nodes, column.key as usize);
                order::compare(name, Node::at(self.nodes, key), self.texts).is_eq()
            };
            // A key that all of the group's maps have must be the next one.
            let key = if column.present == maps {
                next
            } else {
                next.filter(is_named)
            };
            self.layout.columns.update(id, |column| {
                column.cell = key.map_or(0, |key| key as u32 + 1)
            });
            next = key.map_or(next, |key| next_key(self.nodes, map, key));
            id = column.next;
        }
    }
}
