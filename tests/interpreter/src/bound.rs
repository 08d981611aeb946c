//! Runs a compute shader on resources with given contents, as a driver would.

use anyhow::{Context, Result, anyhow, ensure};

use crate::host::{BYTES, LEVELS};
use crate::machine::{self, Launch, Outcome};
use crate::program::{CELL, Op};
use crate::scalar::Type;
use crate::world::{Pointer, Region, SIZE, World};
use crate::{dxil, spirv, translate};

const MOST_STEPS: u64 = 200_000_000;

/// Where a resource is bound, in space or set 0.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// In DXIL. The class is `b`, `t` or `u`.
    Register {
        class: char,
        number: u32,
    },
    /// In DXIL, the counter of a `u` register.
    Counter(u32),
    /// In DXIL, an element of `ResourceDescriptorHeap`.
    Heap(u32),
    /// In SPIR-V.
    Binding {
        binding: u32,
        element: u32,
    },
    PushConstants,
    /// In SPIR-V, the memory whose device addresses have this high half.
    Address(u32),
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Buffer,
    /// A texture or a typed buffer, with a word for each channel, level after level. Layers are the last length.
    Texels {
        channels: u32,
        size: [u32; 3],
        layers: u32,
        levels: u32,
    },
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub slot: Slot,
    pub shape: Shape,
    pub words: Vec<u32>,
}

impl Slot {
    /// The regions that a shader may reach it by. Only the last can be written.
    fn regions(self, world: &mut World) -> Vec<Pointer> {
        let mut element = |name: &str, index: u32| {
            let array = world.named(Pointer::to(Region::SEEDED), name);
            world.child(array, index.into())
        };
        match self {
            Slot::Register { class, number } => vec![element(&dxil::register_name(class, 0), number)],
            Slot::Counter(number) => {
                let buffer = element(&dxil::register_name('u', 0), number);
                vec![world.named(buffer, dxil::COUNTER)]
            }
            Slot::Heap(index) => vec![element(dxil::RESOURCE_HEAP, index)],
            Slot::Binding { binding, element: index } => [spirv::Access::ReadOnly, spirv::Access::Writable]
                .map(|access| element(&spirv::binding_name(access, 0, binding), index))
                .into(),
            Slot::PushConstants => vec![element(spirv::PUSH_CONSTANTS, 0)],
            Slot::Address(high) => vec![element(spirv::DEVICE_MEMORY, high)],
        }
    }
}

impl Bound {
    /// Gives the region its dimensions and contents, and returns the place of each word.
    fn fill(&self, world: &mut World, region: Pointer) -> Vec<Pointer> {
        let sizes = world.named(region, SIZE);
        let mut places = Vec::new();
        match self.shape {
            Shape::Buffer => {
                let sizes = world.child(sizes, 0);
                world.fill(sizes.plus(BYTES * CELL), 4, 4 * self.words.len() as u64);
                places.extend((0..self.words.len() as u32).map(|index| region.plus(4 * index)));
            }
            Shape::Texels { channels, size, layers, levels } => {
                for level in 0..levels {
                    let [width, height, depth] = size.map(|length| (length >> level).max(1));
                    let (sizes, depth) = (world.child(sizes, level.into()), depth * layers);
                    for (cell, value) in [(0, width), (1, height), (2, depth), (LEVELS, levels)] {
                        world.fill(sizes.plus(cell * CELL), 4, value.into());
                    }
                    for index in 0..width * height * depth {
                        let path = [level, index % width, index / width % height, index / (width * height)];
                        let texel = path.into_iter().fold(region, |at, step| world.child(at, step.into()));
                        places.extend((0..channels).map(|channel| texel.plus(channel * CELL)));
                    }
                }
            }
        }
        places.iter().zip(&self.words).for_each(|(&place, &word)| world.fill(place, 4, word.into()));
        places
    }
}

/// Returns the words of each resource afterwards, with `None` for those that are undefined. Reads out of bounds give zero.
pub fn dispatch(binary: &[u8], groups: [u32; 3], wave_size: u32, resources: &[Bound]) -> Result<Vec<Vec<Option<u32>>>> {
    ensure!((4..=32).contains(&wave_size), "a wave has from 4 to 32 lanes");
    let program = translate(binary)?.into_values().next().context("there is no entry point")??;
    ensure!(program.code.iter().all(|it| it.op != Op::Filter), "only a seeded texture can be sampled");
    let threads = program.group_size.context("it is not a compute shader")?.iter().product();
    let (mut world, mut outcome) = (World::new(None), Outcome::default());
    let mut places = Vec::new();
    for resource in resources {
        let regions = resource.slot.regions(&mut world);
        places.extend(regions.into_iter().map(|region| resource.fill(&mut world, region)).collect::<Vec<_>>().pop());
    }
    for index in 0..groups.iter().product() {
        let group = [index % groups[0], index / groups[0] % groups[1], index / (groups[0] * groups[1])];
        let launch = Launch { group, threads, wave_size, thread_steps: MOST_STEPS, total_steps: MOST_STEPS };
        machine::run(&program, launch, &mut world, &mut outcome)
            .map_err(|fault| anyhow!("the run failed: {fault:?}"))?;
    }
    let mut word = |place| {
        let value = outcome.memory.read(&mut world, place, Type::WORD);
        (!value.is_undefined).then_some(value.bits as u32)
    };
    Ok(places.into_iter().map(|places| places.into_iter().map(&mut word).collect()).collect())
}
