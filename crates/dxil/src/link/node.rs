//! A node's attributes and ports, from its metadata.

use hlslc_bitcode::Node;
use hlslc_container::metadata::{port, property};
use hlslc_container::node::{GLOBALLY_COHERENT, TRACKS_SHARING};
use hlslc_container::signature::ComponentType;
use hlslc_interface::{NodeAttributes, NodeLaunch, NodeName, NodeObject};
use hlslc_ir::{EntryPoint, Member, Port, Struct, Type, Types};
use hlslc_source::Span;

use super::entry::three_words;
use super::types::filler;

fn name(node: Node) -> Option<NodeName> {
    Some(NodeName { name: node.at(0).text()?.into(), index: node.at(1).word()? })
}

fn is_set(node: Node) -> bool {
    node.word().is_some_and(|word| word != 0)
}

/// A struct with the size, the alignment and the grid that a record's metadata gives.
fn record(types: &mut Types, node: Node, flags: u32) -> Option<Type> {
    let (mut bytes, alignment) =
        (node.tagged(port::RECORD_BYTES).word()?, node.tagged(port::RECORD_ALIGNMENT).word().unwrap_or(4));
    let mut members = vec![Member::new("", filler(types, 0, alignment))];
    if let Some([offset, component, count @ 1..=3]) = three_words(node.tagged(port::RECORD_GRID)) {
        let scalar = ComponentType::from_code(component)?.scalar(true).0;
        members.push(Member::new("", filler(types, offset, 2)));
        members.push(Member { is_dispatch_grid: true, ..Member::new("", Type::vector(scalar, count as u8)) });
        bytes = bytes.checked_sub(offset)?.checked_sub(count * scalar.bytes())?;
    }
    members.push(Member::new("", filler(types, bytes, 2)));
    Some(types.add_struct(Struct { members, tracks_sharing: flags & TRACKS_SHARING != 0, ..Struct::default() }))
}

fn read_port(types: &mut Types, node: Node) -> Option<Port> {
    let (flags, layout) = (node.tagged(port::FLAGS).word()?, node.tagged(port::RECORD));
    let object = NodeObject::from_code(flags & 0xff)?;
    Some(Port {
        object,
        record: if object.is_empty() { Type::VOID } else { record(types, layout, flags)? },
        target: name(node.tagged(port::TARGET)).unwrap_or_default(),
        max_records: node.tagged(port::MAX_RECORDS).word(),
        shares_records_with: node.tagged(port::SHARES_RECORDS_WITH).word(),
        array_size: node.tagged(port::ARRAY_SIZE).word(),
        allows_sparse_nodes: is_set(node.tagged(port::ALLOWS_SPARSE_NODES)),
        globally_coherent: flags & GLOBALLY_COHERENT != 0,
        span: Span::NONE,
    })
}

pub fn read(types: &mut Types, entry: &mut EntryPoint, properties: Node) -> Option<()> {
    use property::*;
    let launch = properties.tagged(NODE_LAUNCH).word()?;
    entry.attributes.node = NodeAttributes {
        launch: NodeLaunch::ALL.into_iter().find(|&it| it as u32 == launch)?,
        is_program_entry: is_set(properties.tagged(NODE_IS_PROGRAM_ENTRY)),
        id: name(properties.tagged(NODE_NAME)),
        shares_input_of: name(properties.tagged(NODE_SHARES_INPUT_OF)),
        local_root_table: properties.tagged(NODE_LOCAL_ROOT_TABLE).word().filter(|&index| index != u32::MAX),
        grid: three_words(properties.tagged(NODE_GRID)),
        max_grid: three_words(properties.tagged(NODE_MAX_GRID)),
        max_recursion: properties.tagged(NODE_MAX_RECURSION).word().unwrap_or(0),
    };
    let ports = properties.tagged(NODE_INPUTS).operands().chain(properties.tagged(NODE_OUTPUTS).operands());
    // DXC lists an input with no flags for a node that has none.
    let ports = ports.filter(|node| is_set(node.tagged(port::FLAGS)));
    entry.ports = ports.map(|node| read_port(types, node)).collect::<Option<_>>()?;
    Some(())
}
