//! A node of a work graph, as both the metadata and the runtime data describe it.

use hlslc_interface::{NodeAttributes, NodeName};

#[derive(Clone, Debug)]
pub struct Node {
    pub name: NodeName,
    pub attributes: NodeAttributes,
    pub threads: [u32; 3],
    pub shared_bytes: u32,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

#[derive(Clone, Debug)]
pub struct Port {
    /// The kind of object, with [`TRACKS_SHARING`] and [`GLOBALLY_COHERENT`].
    pub flags: u32,
    /// Only an output has one.
    pub target: Option<NodeName>,
    /// Zero if it is not given, as is the next.
    pub max_records: u32,
    pub array_size: u32,
    pub shares_records_with: Option<u32>,
    pub allows_sparse_nodes: bool,
    pub record: Option<Record>,
}

pub const TRACKS_SHARING: u32 = 0x100;
pub const GLOBALLY_COHERENT: u32 = 0x200;

#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub bytes: u32,
    pub alignment: u32,
    pub grid: Option<Grid>,
}

/// Where a record's `SV_DispatchGrid` is.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub offset: u32,
    /// DXIL's code for the component type.
    pub component: u32,
    pub count: u32,
}
