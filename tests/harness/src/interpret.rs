//! Holds the interpreters to the values that lavapipe is held to.

use std::path::Path;

use anyhow::{Context, Result};
use ash::vk::Format;
use hlslc_interpreter::{Bound, Shape as Layout, Slot, dispatch};

use crate::case::{Case, Target};
use crate::resource::{Register, Resource, Shape};
use crate::value::{Value, compare};

/// Lavapipe's, with 256-bit vectors.
const WAVE_SIZE: u32 = 8;
/// Stands for an undefined word, which no test expects.
const UNDEFINED: u32 = 0xdead_0bad;

/// `None` for what the interpreters only make up: filtering, packed formats and scenes.
fn layout(resource: &Resource) -> Option<Layout> {
    let channels = |format| match format {
        Format::R32_SFLOAT | Format::R32_SINT | Format::R32_UINT => Some(1),
        Format::R32G32_SFLOAT => Some(2),
        Format::R32G32B32A32_SFLOAT | Format::R32G32B32A32_SINT | Format::R32G32B32A32_UINT => Some(4),
        _ => None,
    };
    Some(match resource.shape {
        Shape::Buffer => Layout::Buffer,
        Shape::TypedBuffer(format) => {
            let channels = channels(format)?;
            Layout::Texels { channels, size: [resource.data.len() as u32 / channels, 1, 1], layers: 1, levels: 1 }
        }
        Shape::Texture(it) => {
            Layout::Texels { channels: channels(it.format)?, size: it.size, layers: it.layers, levels: it.levels }
        }
        Shape::Sampler { .. } | Shape::Scene => return None,
    })
}

pub fn suits(case: &Case) -> bool {
    case.shaders.iter().all(|shader| shader.role == "cs") && case.resources.iter().all(|it| layout(it).is_some())
}

/// A buffer's device address has its binding for a high half.
fn words(values: &[Value]) -> Vec<u32> {
    let word = |&value| match value {
        Value::Bits(bits) => bits,
        Value::Float(float) | Value::Near(float) => float.to_bits(),
        Value::Address { of, is_high: true } => of.binding().unwrap_or(0),
        Value::Address { .. } | Value::Any => 0,
    };
    values.iter().map(word).collect()
}

fn slot(case: &Case, target: Target, register: Register, element: u32) -> Result<Slot> {
    let mut values = case.resources.iter().flat_map(|resource| &resource.data).chain(&case.push_constants);
    let binding = register.binding().context("a compute shader has no such register")?;
    Ok(match (target, register.class) {
        _ if values.any(|value| matches!(*value, Value::Address { of, .. } if of == register)) => {
            Slot::Address(binding)
        }
        (Target::Spirv, _) => Slot::Binding { binding, element },
        (Target::Dxil, _) if register == crate::convert::HEAP => Slot::Heap(element),
        (Target::Dxil, 'c') => Slot::Counter(register.number + element),
        (Target::Dxil, class) => Slot::Register { class, number: register.number + element },
    })
}

pub fn execute(case: &Case, target: Target, shader: &Path) -> Result<()> {
    let mut resources = Vec::new();
    for (index, resource) in case.resources.iter().enumerate() {
        let element = case.resources[..index].iter().filter(|earlier| earlier.register == resource.register).count();
        let (slot, shape) = (slot(case, target, resource.register, element as u32)?, layout(resource));
        resources.push(Bound {
            slot,
            shape: shape.context("a resource cannot be bound")?,
            words: words(&resource.data),
        });
    }
    resources.push(Bound { slot: Slot::PushConstants, shape: Layout::Buffer, words: words(&case.push_constants) });
    let results = dispatch(&std::fs::read(shader)?, case.counts, WAVE_SIZE, &resources)?;
    case.expected.iter().try_for_each(|(register, expected)| {
        let of_register = case.resources.iter().zip(&results).filter(|(resource, _)| resource.register == *register);
        let actual: Vec<u32> = of_register.flat_map(|(_, words)| words).map(|word| word.unwrap_or(UNDEFINED)).collect();
        compare(expected, &actual).with_context(|| register.to_string())
    })
}
