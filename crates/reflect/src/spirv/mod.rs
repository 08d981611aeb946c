//! Reads a SPIR-V module's interface.

mod layout;
mod module;

use hlslc_interface::{Dimension, Normalization, ResourceKind, Stage, Target, Writability};
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, Op, StorageClass};

use crate::{Budget, EntryPoint, PushConstants, Reflection, Resource, SpecializationConstant, Texel, Varying};
use module::{Module, WHOLE, split_text};

const COUNTER_PREFIX: &str = "counter.var.";

struct Reader<'a> {
    module: Module<'a>,
    budget: Budget,
}

impl Reflection {
    /// Reads a SPIR-V module or a DXIL container, whichever compiler made it.
    pub fn read(bytes: &[u8]) -> Result<Reflection, String> {
        if !bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes()) {
            return Reflection::from_container(bytes);
        }
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let reflection = Module::read(&words).and_then(|module| Reader { module, budget: Budget::default() }.read());
        reflection.ok_or_else(|| "the module is damaged, or its interface has a type that HLSL lacks".into())
    }
}

fn stage(model: u32) -> Option<Stage> {
    use ExecutionModel::*;
    Some(match ExecutionModel::from_u32(model)? {
        Vertex => Stage::Vertex,
        TessellationControl => Stage::Hull,
        TessellationEvaluation => Stage::Domain,
        Geometry => Stage::Geometry,
        Fragment => Stage::Pixel,
        GLCompute | Kernel => Stage::Compute,
        TaskNV | TaskEXT => Stage::Amplification,
        MeshNV | MeshEXT => Stage::Mesh,
        RayGenerationKHR => Stage::RayGeneration,
        IntersectionKHR => Stage::Intersection,
        AnyHitKHR => Stage::AnyHit,
        ClosestHitKHR => Stage::ClosestHit,
        MissKHR => Stage::Miss,
        CallableKHR => Stage::Callable,
    })
}

impl Reader<'_> {
    fn name(&mut self, id: u32, member: u32) -> Option<String> {
        let name = self.module.name(id, member);
        self.budget.spend(name.len()).map(|()| name)
    }

    /// A variable's storage class, and the type that it holds.
    fn variable(&self, id: u32) -> Option<(StorageClass, u32)> {
        let (Op::Variable, &[pointer, _, class, ..]) = self.module.definition(id)? else { return None };
        Some((StorageClass::from_u32(class)?, *self.module.definition(pointer)?.1.get(1)?))
    }

    fn read(mut self) -> Option<Reflection> {
        let mut reflection = Reflection { target: Target::Spirv, ..Reflection::default() };
        for id in std::mem::take(&mut self.module.globals) {
            match self.variable(id) {
                Some((StorageClass::PushConstant, ty)) => {
                    let layout = self.layout(ty, Some((id, WHOLE)), 0)?;
                    reflection.push_constants.push(PushConstants { name: self.name(id, WHOLE)?, layout });
                }
                Some((class, ty)) if self.module.has(id, WHOLE, Decoration::Binding) => {
                    reflection.resources.push(self.resource(id, class, ty)?);
                }
                None if self.module.has(id, WHOLE, Decoration::SpecId) => {
                    reflection.specialization_constants.push(self.specialization_constant(id)?);
                }
                _ => {}
            }
        }
        let counted: FxHashSet<String> = reflection
            .resources
            .iter()
            .filter_map(|it| it.name.strip_prefix(COUNTER_PREFIX).map(String::from))
            .collect();
        reflection.resources.iter_mut().for_each(|it| it.has_counter |= counted.contains(&it.name));
        for operands in std::mem::take(&mut self.module.entry_points) {
            reflection.entry_points.push(self.entry_point(operands)?);
        }
        Some(reflection)
    }

    fn specialization_constant(&mut self, id: u32) -> Option<SpecializationConstant> {
        let (op, &[ty, _, ref words @ ..]) = self.module.definition(id)? else { return None };
        let bits = words.iter().take(2).rfold(0, |bits, &word| bits << 32 | u64::from(word));
        Some(SpecializationConstant {
            name: self.name(id, WHOLE)?,
            id: self.module.number(id, WHOLE, Decoration::SpecId)?,
            scalar: self.scalar(ty)?,
            default_bits: bits | u64::from(op == Op::SpecConstantTrue),
        })
    }

    fn entry_point(&mut self, operands: &[u32]) -> Option<EntryPoint> {
        let &[model, function, ref rest @ ..] = operands else { return None };
        let (name, interface) = split_text(rest);
        let mut entry = EntryPoint::new(name, stage(model)?);
        self.budget.spend(self.module.modes.len())?;
        for mode in self.module.modes.iter().filter(|mode| mode.first() == Some(&function)) {
            let &&[_, mode, x, y, z] = mode else { continue };
            if mode == ExecutionMode::LocalSize as u32 {
                entry.threads = Some([x, y, z]);
            } else if mode == ExecutionMode::LocalSizeId as u32 {
                entry.threads = Some([x, y, z].map(|id| self.module.constant(id).unwrap_or(0)));
            }
        }
        for &id in interface {
            match self.variable(id) {
                Some((StorageClass::Input, ty)) => entry.inputs.push(self.varying(id, ty)?),
                Some((StorageClass::Output, ty)) => entry.outputs.push(self.varying(id, ty)?),
                _ => {}
            }
        }
        Some(entry)
    }

    fn varying(&mut self, id: u32, ty: u32) -> Option<Varying> {
        let plain = Varying::new(self.name(id, WHOLE)?, self.layout(ty, None, 0)?);
        let number = |decoration| self.module.number(id, WHOLE, decoration);
        Some(Varying {
            index: number(Decoration::Index).unwrap_or(0),
            system_value: number(Decoration::BuiltIn)
                .map(|code| BuiltIn::from_u32(code).map_or(code.to_string(), |it| format!("{it:?}"))),
            location: number(Decoration::Location),
            component: number(Decoration::Component).unwrap_or(0) as u8,
            stream: number(Decoration::Stream).unwrap_or(0) as u8,
            ..plain
        })
    }

    fn resource(&mut self, id: u32, class: StorageClass, ty: u32) -> Option<Resource> {
        let ((dimensions, _, element), name) = (self.peel_arrays(ty)?, self.name(id, WHOLE)?);
        let plain = Resource::new(name, ResourceKind::Sampler);
        let resource = match self.module.definition(element)? {
            (Op::TypeSampler, _) => plain,
            (Op::TypeAccelerationStructureKHR, _) => Resource { kind: ResourceKind::AccelerationStructure, ..plain },
            (Op::TypeImage, operands) => self.image(operands, plain)?,
            (Op::TypeSampledImage, &[image]) => {
                let image = self.image(self.module.definition(image)?.1, plain)?;
                Resource { kind: ResourceKind::SampledImage(image.kind.dimension()?), ..image }
            }
            (Op::TypeStruct, members) => self.buffer(element, members, class, plain)?,
            _ => return None,
        };
        let count = dimensions.iter().try_fold(1_u32, |count, &length| count.checked_mul(length))?;
        let number = |decoration| self.module.number(id, WHOLE, decoration);
        Some(Resource {
            space: number(Decoration::DescriptorSet),
            binding: number(Decoration::Binding),
            count: (count != 0).then_some(count),
            is_array: !dimensions.is_empty(),
            has_counter: number(Decoration::CounterBuffer).is_some(),
            globally_coherent: self.module.has(id, WHOLE, Decoration::Coherent),
            input_attachment_index: number(Decoration::InputAttachmentIndex),
            ..resource
        })
    }

    fn image(&self, operands: &[u32], plain: Resource) -> Option<Resource> {
        const STORAGE: u32 = 2;
        let &[scalar, dim, _, arrayed, multisampled, usage, ..] = operands else { return None };
        let image = |single, array| {
            let writability = if usage == STORAGE { Writability::ReadWrite } else { Writability::ReadOnly };
            ResourceKind::Image(if arrayed == 0 { single } else { array }, writability)
        };
        let kind = match Dim::from_u32(dim)? {
            Dim::Dim1D => image(Dimension::D1, Dimension::D1Array),
            Dim::Dim2D if multisampled == 0 => image(Dimension::D2, Dimension::D2Array),
            Dim::Dim2D => image(Dimension::D2Multisampled, Dimension::D2MultisampledArray),
            Dim::Dim3D => image(Dimension::D3, Dimension::D3),
            Dim::DimCube => image(Dimension::Cube, Dimension::CubeArray),
            Dim::DimBuffer => image(Dimension::Buffer, Dimension::Buffer),
            Dim::DimSubpassData => ResourceKind::SubpassInput { multisampled: multisampled != 0 },
            _ => return None,
        };
        let texel = Texel { scalar: self.scalar(scalar)?, components: 4, normalization: Normalization::None };
        Some(Resource { kind, texel: Some(texel), ..plain })
    }

    fn buffer(&mut self, block: u32, members: &[u32], class: StorageClass, plain: Resource) -> Option<Resource> {
        let is_uniform = class == StorageClass::Uniform && self.module.has(block, WHOLE, Decoration::Block);
        let is_read_only = self.module.has(block, 0, Decoration::NonWritable);
        let writability = if is_read_only { Writability::ReadOnly } else { Writability::ReadWrite };
        if let &[array] = members
            && let (Op::TypeRuntimeArray, &[element]) = self.module.definition(array)?
        {
            if self.module.name(block, WHOLE).ends_with("ByteAddressBuffer") {
                return Some(Resource { kind: ResourceKind::ByteAddressBuffer(writability), ..plain });
            }
            let size = self.module.number(array, WHOLE, Decoration::ArrayStride);
            let layout = Some(self.layout(element, Some((block, 0)), 0)?);
            return Some(Resource { kind: ResourceKind::StructuredBuffer(writability), size, layout, ..plain });
        }
        let kind = match is_read_only {
            _ if is_uniform => ResourceKind::ConstantBuffer,
            true => ResourceKind::TextureBuffer,
            false => ResourceKind::StructuredBuffer(writability),
        };
        let layout = self.layout(block, Some((block, WHOLE)), 0)?;
        Some(Resource { kind, size: Some(layout.size), layout: Some(layout), ..plain })
    }
}
