//! The rules that a root signature must keep, alone and with a shader.

use std::fmt;

use hlslc_interface::{RegisterClass, Stage};

use crate::names::{self, VISIBLE_TO_ALL};
use crate::{APPEND, ParameterKind, Range, RootSignature, Slot, StaticSampler, UNBOUNDED};

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
const VISIBILITIES: usize = 8;

/// Registers that a shader uses.
#[derive(Clone, Copy, Debug)]
pub struct ShaderBinding {
    pub class: RegisterClass,
    pub space: u32,
    pub register: u32,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    /// A texture, a typed buffer or a buffer with a counter, none of which a root descriptor can be.
    pub needs_table: bool,
}

/// Registers that the signature binds.
#[derive(Clone, Copy)]
struct Bound {
    first: Slot,
    last: u32,
    visibility: u32,
    is_root_descriptor: bool,
}

impl Bound {
    fn reaches(&self, slot: Slot) -> bool {
        (self.first.class, self.first.space) == (slot.class, slot.space)
            && (self.first.register..=self.last).contains(&slot.register)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} in space {}", self.class.letter(), self.register, self.space)
    }
}

/// The stage's own visibility, and the flag that denies it access.
fn stage_visibility(stage: Stage) -> (u32, u32) {
    match stage {
        Stage::Vertex => (1, 0x2),
        Stage::Hull => (2, 0x4),
        Stage::Domain => (3, 0x8),
        Stage::Geometry => (4, 0x10),
        Stage::Pixel => (5, 0x20),
        Stage::Amplification => (6, 0x100),
        Stage::Mesh => (7, 0x200),
        _ => (VISIBLE_TO_ALL, 0),
    }
}

impl RootSignature {
    /// Checks one resource of a shader. An error is a phrase to follow the resource's name.
    pub fn check_binding(&self, stage: Stage, binding: ShaderBinding) -> Result<(), String> {
        let (visibility, deny_flag) = stage_visibility(stage);
        let first = Slot { class: binding.class, register: binding.register, space: binding.space };
        let last = binding.register.saturating_add(binding.count.unwrap_or(1).saturating_sub(1));
        let is_visible = |bound: &Bound| [VISIBLE_TO_ALL, visibility].contains(&bound.visibility);
        let fault = match self.bounds().into_iter().filter(is_visible).find(|bound| bound.reaches(first)) {
            None => "is not bound by the root signature for this stage",
            Some(bound) if bound.last < last => "is not fully bound by one range of the root signature",
            Some(bound) if bound.is_root_descriptor && binding.needs_table => {
                "is bound to a root descriptor, which can only be a raw or structured buffer without a counter"
            }
            Some(_) if self.flags & deny_flag != 0 => "is used by a stage to which the root signature denies access",
            Some(_) => return Ok(()),
        };
        Err(format!("({first}) {fault}"))
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        for parameter in &self.parameters {
            match &parameter.kind {
                ParameterKind::Table(ranges) => validate_table(ranges)?,
                ParameterKind::Descriptor { slot, flags } if flags.count_ones() > 1 => {
                    return Err(format!("the descriptor for {slot} has more than one DATA flag"));
                }
                _ => {}
            }
        }
        self.samplers.iter().try_for_each(validate_sampler)?;
        validate_registers(self.bounds())
    }

    fn bounds(&self) -> Vec<Bound> {
        let single =
            |first: Slot, visibility| Bound { first, last: first.register, visibility, is_root_descriptor: false };
        let mut bounds: Vec<_> = self.samplers.iter().map(|sampler| single(sampler.slot, sampler.visibility)).collect();
        for parameter in &self.parameters {
            let single = |slot| single(slot, parameter.visibility);
            match parameter.kind {
                ParameterKind::Table(ref ranges) => bounds.extend(ranges.iter().map(|range| {
                    let last = range.first.register.saturating_add(range.count - 1);
                    Bound { last: if range.count == UNBOUNDED { u32::MAX } else { last }, ..single(range.first) }
                })),
                ParameterKind::Constants { slot, .. } => bounds.push(single(slot)),
                ParameterKind::Descriptor { slot, .. } => {
                    bounds.push(Bound { is_root_descriptor: true, ..single(slot) })
                }
            }
        }
        bounds
    }
}

fn validate_registers(mut bounds: Vec<Bound>) -> Result<(), String> {
    bounds.sort_by_key(|bound| (bound.first.class as u32, bound.first.space, bound.first.register));
    // In this order, only the latest range of each visibility can reach the next one.
    let mut latest: [Option<Bound>; VISIBILITIES] = [None; VISIBILITIES];
    for bound in bounds {
        if bound.first.space >= FIRST_RESERVED_SPACE {
            return Err(format!("space {} is reserved for the system", bound.first.space));
        }
        let shares_stage = |other: &&Bound| {
            bound.visibility == VISIBLE_TO_ALL || [VISIBLE_TO_ALL, bound.visibility].contains(&other.visibility)
        };
        if latest.iter().flatten().filter(shares_stage).any(|other| other.reaches(bound.first)) {
            return Err(format!("{} is bound twice", bound.first));
        }
        latest[bound.visibility as usize] = Some(bound);
    }
    Ok(())
}

fn validate_table(ranges: &[Range]) -> Result<(), String> {
    const END: u64 = 1 << 32;
    let holds_samplers = |range: &Range| range.first.class == RegisterClass::Sampler;
    let mut next_offset = 0;
    for range in ranges {
        let offset = if range.offset == APPEND { next_offset } else { u64::from(range.offset) };
        let (count, data_flags) = (u64::from(range.count), range.flags & names::DATA_FLAGS);
        let fault = if holds_samplers(range) != holds_samplers(&ranges[0]) {
            "mixes samplers with other descriptors in one table"
        } else if count == 0 {
            "has no descriptors"
        } else if offset >= END {
            "is appended to an unbounded range"
        } else if range.count != UNBOUNDED && offset.max(range.first.register.into()) + count > END {
            "runs past the last register or offset"
        } else if holds_samplers(range) && data_flags != 0 {
            "holds samplers, which take no DATA flag"
        } else if data_flags.count_ones() > 1 {
            "has more than one DATA flag"
        } else if data_flags == names::DATA_STATIC && range.flags & names::DESCRIPTORS_VOLATILE != 0 {
            "cannot be both DESCRIPTORS_VOLATILE and DATA_STATIC"
        } else {
            next_offset = if range.count == UNBOUNDED { END } else { offset + count };
            continue;
        };
        return Err(format!("the range from {} {fault}", range.first));
    }
    Ok(())
}

fn validate_sampler(sampler: &StaticSampler) -> Result<(), String> {
    let fault = if !(-16.0..=15.99).contains(&sampler.mip_bias) {
        "a mipLODBias from -16 to 15.99"
    } else if sampler.max_anisotropy > 16 {
        "a maxAnisotropy of at most 16"
    } else if sampler.filter & names::REDUCTION_BITS == names::COMPARING && sampler.comparison == 0 {
        "a comparisonFunc for its filter"
    } else {
        return Ok(());
    };
    Err(format!("the static sampler {} needs {fault}", sampler.slot))
}
