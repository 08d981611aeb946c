//! Memory as a shader finds it, which all the builds in a comparison share.
//!
//! It is a tree of regions: a binding, an element of it, a texel's coordinates. Nothing is bound, and every address of
//! every region has a value. A word is seeded as the type that it is first read as, so that counts are small and floats
//! are tame, and it is kept for whoever reads it next.

use rustc_hash::FxHashMap;

use crate::host::{BYTES, LEVELS};
use crate::program::{CELL, label};
use crate::scalar::{Type, encode, mask};

/// The child of a resource that holds its dimensions, for each level.
pub const SIZE: &str = "size";
/// Memory is kept in units of so many bytes.
pub const GRANULE: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Region(u32);

/// The roots of the tree.
impl Region {
    pub const PRIVATE: Region = Region(1);
    pub const SHARED: Region = Region(2);
    pub const SEEDED: Region = Region(3);
    pub const OUTPUTS: Region = Region(4);
    pub const EVENTS: Region = Region(5);
    const ROOTS: u32 = 6;
}

/// A region in the high half, and an offset in the low.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pointer(pub u64);

impl Pointer {
    pub fn to(region: Region) -> Pointer {
        Pointer(u64::from(region.0) << 32)
    }

    pub fn region(self) -> Region {
        Region((self.0 >> 32) as u32)
    }

    pub fn offset(self) -> u32 {
        self.0 as u32
    }

    pub fn plus(self, bytes: u32) -> Pointer {
        Pointer(self.0 & !mask(32) | u64::from(self.offset().wrapping_add(bytes)))
    }

    /// A seeded address may be anything, and hardware ignores its low bits.
    pub fn aligned(self, bytes: u32) -> Pointer {
        Pointer(self.0 & !u64::from(bytes.min(4) - 1))
    }
}

pub fn mix(a: u64, b: u64) -> u64 {
    let mut x = a.rotate_left(23) ^ b.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// The ranges of a seed's integers and floats. No one range both passes a shader's bounds checks and clears its flags.
const MOODS: [([i64; 2], [f64; 2]); 8] = [
    ([1, 9], [0.0, 1.0]),
    ([0, 4], [-2.0, 2.0]),
    ([0, 64], [0.0, 4.0]),
    ([-8, 9], [-8.0, 8.0]),
    ([0, 2], [0.0, 1.0]),
    ([16, 1024], [0.0, 64.0]),
    ([1, 3], [0.5, 1.0]),
    ([0, 1], [-1.0, 1.0]),
];
/// Floats are multiples of a range's width over this, so that most sums and products are exact, even as halves.
const FLOAT_STEPS: u64 = 512;

struct Node {
    parent: Region,
    root: Region,
    index: u64,
    hash: u64,
}

pub struct World {
    /// Without one, memory that was not filled is zero.
    seed: Option<u64>,
    nodes: Vec<Node>,
    children: FxHashMap<(Pointer, u64), Region>,
    granules: FxHashMap<Pointer, u16>,
    size_label: u64,
}

impl World {
    pub fn new(seed: Option<u64>) -> World {
        let root = |id| Node { parent: Region(0), root: Region(id), index: 0, hash: mix(seed.unwrap_or(0), id.into()) };
        let nodes = (0..Region::ROOTS).map(root).collect();
        World { seed, nodes, children: FxHashMap::default(), granules: FxHashMap::default(), size_label: label(SIZE) }
    }

    /// A pointer that was made up, such as a seeded handle, leads to seeded memory.
    fn node(&self, region: Region) -> &Node {
        self.nodes.get(region.0 as usize).filter(|_| region.0 != 0).unwrap_or(&self.nodes[Region::SEEDED.0 as usize])
    }

    pub fn root(&self, region: Region) -> Region {
        self.node(region).root
    }

    /// Differs with the seed and with the path to the region.
    pub fn hash(&self, pointer: Pointer) -> u64 {
        mix(self.node(pointer.region()).hash, pointer.offset().into())
    }

    pub fn child(&mut self, parent: Pointer, index: u64) -> Pointer {
        if let Some(&known) = self.children.get(&(parent, index)) {
            return Pointer::to(known);
        }
        let root = Some(self.root(parent.region())).filter(|&it| it > Region::SHARED).unwrap_or(Region::SEEDED);
        let region = Region(self.nodes.len() as u32);
        self.nodes.push(Node { parent: parent.region(), root, index, hash: mix(self.hash(parent), index) });
        self.children.insert((parent, index), region);
        Pointer::to(region)
    }

    pub fn named(&mut self, parent: Pointer, name: &str) -> Pointer {
        self.child(parent, label(name))
    }

    /// Sets the granules that have no value yet.
    pub fn fill(&mut self, pointer: Pointer, bytes: u32, bits: u64) {
        for at in (0..bytes).step_by(GRANULE as usize) {
            self.granules.entry(pointer.plus(at)).or_insert((bits >> (8 * at)) as u16);
        }
    }

    pub fn read(&mut self, pointer: Pointer, ty: Type) -> u64 {
        let held = |world: &World| {
            let mut granules = (0..ty.bytes()).step_by(GRANULE as usize);
            granules.try_fold(0, |bits, at| Some(bits | u64::from(*world.granules.get(&pointer.plus(at))?) << (8 * at)))
        };
        held(self).unwrap_or_else(|| {
            self.fill(pointer, ty.bytes(), self.invent(pointer, ty));
            held(self).unwrap_or(0)
        })
    }

    /// Where integers may be negative, one in four is anything at all.
    pub fn has_huge_integers(&self) -> bool {
        self.seed.is_some_and(|seed| MOODS[seed as usize % MOODS.len()].0[0] < 0)
    }

    fn invent(&self, pointer: Pointer, ty: Type) -> u64 {
        let Some(seed) = self.seed else { return 0 };
        let (hash, ([least, end], [low, high])) = (self.hash(pointer), MOODS[seed as usize % MOODS.len()]);
        let is_size = self.node(self.node(pointer.region()).parent).index == self.size_label;
        match ty {
            _ if is_size => match pointer.offset() / CELL {
                LEVELS => 1 + hash % 4,
                BYTES => 1024 << (hash % 3),
                _ => 8 + 4 * (hash % 4),
            },
            Type::BOOL => hash & 1,
            Type::Float(bits) => {
                encode(low + (high - low) * (1 + hash % FLOAT_STEPS) as f64 / FLOAT_STEPS as f64, bits)
            }
            Type::Int(bits) if self.has_huge_integers() && hash >> 62 == 0 => mix(hash, 0) & mask(bits),
            Type::Int(bits) => (least + (hash % (end - least) as u64) as i64) as u64 & mask(bits),
        }
    }

    pub fn describe(&self, region: Region, labels: &FxHashMap<u64, String>) -> String {
        let Some(node) = self.nodes.get(region.0 as usize).filter(|_| region.0 >= Region::ROOTS) else {
            return if region == Region::EVENTS { "event".into() } else { String::new() };
        };
        let parent = self.describe(node.parent, labels);
        match labels.get(&node.index) {
            Some(name) => format!("{parent} {name}").trim_start().to_owned(),
            None => format!("{parent}[{}]", node.index),
        }
    }
}
