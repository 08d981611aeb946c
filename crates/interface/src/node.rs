//! The nodes of a work graph, as the source declares them.

use hlslc_source::Span;

/// The discriminants are DXIL's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum NodeLaunch {
    #[default]
    Broadcasting = 1,
    Coalescing = 2,
    Thread = 3,
}

impl NodeLaunch {
    pub const ALL: [NodeLaunch; 3] = [Self::Broadcasting, Self::Coalescing, Self::Thread];

    pub fn name(self) -> &'static str {
        ["broadcasting", "coalescing", "thread"][self as usize - 1]
    }
}

/// A node's name and its index in an array of nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeName {
    pub name: String,
    pub index: u32,
}

/// The attributes that only a node shader has.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct NodeAttributes {
    pub launch: NodeLaunch,
    pub is_program_entry: bool,
    /// `[NodeID]`. Without it, the node has the function's name.
    pub id: Option<NodeName>,
    pub shares_input_of: Option<NodeName>,
    pub local_root_table: Option<u32>,
    pub grid: Option<[u32; 3]>,
    pub max_grid: Option<[u32; 3]>,
    pub max_recursion: u32,
}

/// The attributes on a node's input or output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PortAttributes {
    /// `[NodeID]`. Without it, an output leads to the node that has the parameter's name.
    pub id: Option<NodeName>,
    pub max_records: Option<u32>,
    /// The parameter that `[MaxRecordsSharedWith]` names.
    pub shares_records_with: Option<String>,
    pub array_size: Option<u32>,
    pub allows_sparse_nodes: bool,
    pub is_unbounded: bool,
    /// The first of them.
    pub span: Span,
}

const INPUT: u8 = 0x1;
const OUTPUT: u8 = 0x2;
const WRITABLE: u8 = 0x4;
const EMPTY: u8 = 0x8;
const ARRAY: u8 = 0x10;
const THREAD: u8 = 0x20;
const GROUP: u8 = 0x40;
const DISPATCH: u8 = THREAD | GROUP;

/// The built-in types of node shaders, under their names in HLSL. The discriminants are DXIL's flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum NodeObject {
    DispatchNodeInputRecord = INPUT | DISPATCH,
    RWDispatchNodeInputRecord = INPUT | DISPATCH | WRITABLE,
    GroupNodeInputRecords = INPUT | GROUP,
    RWGroupNodeInputRecords = INPUT | GROUP | WRITABLE,
    ThreadNodeInputRecord = INPUT | THREAD,
    RWThreadNodeInputRecord = INPUT | THREAD | WRITABLE,
    EmptyNodeInput = INPUT | EMPTY,
    NodeOutput = OUTPUT | WRITABLE,
    NodeOutputArray = OUTPUT | WRITABLE | ARRAY,
    EmptyNodeOutput = OUTPUT | EMPTY,
    EmptyNodeOutputArray = OUTPUT | EMPTY | ARRAY,
    GroupNodeOutputRecords = OUTPUT | WRITABLE | GROUP,
    ThreadNodeOutputRecords = OUTPUT | WRITABLE | THREAD,
}

macro_rules! names {
    ($($object:ident)*) => {
        pub fn name(self) -> &'static str {
            match self {
                $(Self::$object => stringify!($object),)*
            }
        }

        pub fn from_name(name: &str) -> Option<NodeObject> {
            match name {
                $(stringify!($object) => Some(Self::$object),)*
                _ => None,
            }
        }

        /// The object with this discriminant.
        pub fn from_code(code: u32) -> Option<NodeObject> {
            [$(Self::$object),*].into_iter().find(|&object| object as u32 == code)
        }
    };
}

impl NodeObject {
    names! {
        DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNodeInputRecords RWGroupNodeInputRecords
        ThreadNodeInputRecord RWThreadNodeInputRecord EmptyNodeInput NodeOutput NodeOutputArray EmptyNodeOutput
        EmptyNodeOutputArray GroupNodeOutputRecords ThreadNodeOutputRecords
    }

    fn has(self, flags: u8) -> bool {
        self as u8 & flags != 0
    }

    pub fn is_input(self) -> bool {
        self.has(INPUT)
    }

    /// Whether it leads to other nodes, rather than holding records.
    pub fn is_output(self) -> bool {
        self.has(OUTPUT) && !self.has(DISPATCH)
    }

    pub fn is_writable(self) -> bool {
        self.has(WRITABLE)
    }

    /// Whether it has no record type.
    pub fn is_empty(self) -> bool {
        self.has(EMPTY)
    }

    /// Whether `Get` reaches a record in it.
    pub fn holds_records(self) -> bool {
        self.has(DISPATCH)
    }

    /// Whether its records are told apart by an index.
    pub fn holds_several_records(self) -> bool {
        self.holds_records() && (self.has(OUTPUT) || self.launch() == Some(NodeLaunch::Coalescing))
    }

    /// What an array of outputs holds.
    pub fn element(self) -> Option<NodeObject> {
        self.has(ARRAY).then_some(if self.is_empty() { Self::EmptyNodeOutput } else { Self::NodeOutput })
    }

    /// The one launch mode that gives this input.
    pub fn launch(self) -> Option<NodeLaunch> {
        self.is_input().then_some(match self as u8 & DISPATCH {
            DISPATCH => NodeLaunch::Broadcasting,
            THREAD => NodeLaunch::Thread,
            _ => NodeLaunch::Coalescing,
        })
    }
}
