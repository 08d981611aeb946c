//! The metadata of a node of a work graph.

use hlslc_bitcode::Metadata;
use hlslc_container::metadata::{port, property};
use hlslc_container::node::{Node, Port, Record};
use hlslc_interface::NodeName;

use super::Writer;
use crate::program::Entry;

fn present<const N: usize>(pairs: [(u32, Option<Metadata>); N]) -> impl Iterator<Item = (u32, Metadata)> {
    pairs.into_iter().filter_map(|(tag, value)| Some((tag, value?)))
}

impl Writer<'_> {
    pub fn node_properties(&mut self, entry: &Entry, node: &Node) -> Vec<(u32, Metadata)> {
        use property::*;
        let given = &node.attributes;
        let mut all = vec![(NODE_LAUNCH, self.word(given.launch as u32))];
        all.extend(self.wave_size_property(entry));
        all.extend(present([
            (NODE_IS_PROGRAM_ENTRY, given.is_program_entry.then(|| self.truth(true))),
            (NODE_NAME, Some(self.node_name(&node.name))),
            (NODE_LOCAL_ROOT_TABLE, Some(self.word(given.local_root_table.unwrap_or(u32::MAX)))),
            (NODE_SHARES_INPUT_OF, given.shares_input_of.as_ref().map(|name| self.node_name(name))),
            (NODE_GRID, given.grid.map(|grid| self.words(&grid))),
            (NODE_MAX_GRID, given.max_grid.map(|grid| self.words(&grid))),
            (NODE_MAX_RECURSION, self.unless_zero(given.max_recursion)),
            (NODE_INPUTS, self.ports(&node.inputs)),
            (NODE_OUTPUTS, self.ports(&node.outputs)),
            (THREADS, Some(self.words(&node.threads))),
        ]));
        all
    }

    fn unless_zero(&mut self, value: u32) -> Option<Metadata> {
        (value != 0).then(|| self.word(value))
    }

    fn node_name(&mut self, name: &NodeName) -> Metadata {
        let operands = [self.llvm.metadata_string(&name.name), self.word(name.index)];
        self.llvm.metadata_node(&operands)
    }

    fn ports(&mut self, ports: &[Port]) -> Option<Metadata> {
        let nodes: Vec<_> = ports.iter().map(|port| self.port(port)).collect();
        (!nodes.is_empty()).then(|| self.list(&nodes))
    }

    fn port(&mut self, given: &Port) -> Metadata {
        use port::*;
        let pairs = present([
            (FLAGS, Some(self.word(given.flags))),
            (RECORD, given.record.map(|record| self.record(record))),
            (MAX_RECORDS, (given.target.is_some() || given.max_records > 0).then(|| self.word(given.max_records))),
            (ARRAY_SIZE, self.unless_zero(given.array_size)),
            (SHARES_RECORDS_WITH, given.shares_records_with.map(|output| self.word(output))),
            (ALLOWS_SPARSE_NODES, given.allows_sparse_nodes.then(|| self.truth(true))),
            (TARGET, given.target.as_ref().map(|name| self.node_name(name))),
        ]);
        self.tagged(pairs.collect())
    }

    fn record(&mut self, record: Record) -> Metadata {
        let pairs = present([
            (port::RECORD_BYTES, Some(self.word(record.bytes))),
            (port::RECORD_GRID, record.grid.map(|grid| self.words(&[grid.offset, grid.component, grid.count]))),
            (port::RECORD_ALIGNMENT, Some(self.word(record.alignment))),
        ]);
        self.tagged(pairs.collect())
    }
}
