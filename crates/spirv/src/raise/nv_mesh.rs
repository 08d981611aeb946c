//! `SPV_NV_mesh_shader` passes counts in built-in outputs, and the payload as one variable for each member.

use hlslc_interface::{Scalar, Stage};
use hlslc_ir::{Barrier, Binary, Global, Member, Module, Op, Space, Type, TypeKind, Value, rewrite};
use hlslc_opt::reachable_functions;
use hlslc_source::{Diagnostics, Span};
use spirv::{BuiltIn, Decoration};

use crate::layout::{Field, Layouts, Shape};
use crate::varyings::{StageVariable, Varyings};
use crate::{Extension, Options};

pub fn run(module: &mut Module, varyings: &mut Varyings, options: &Options, diagnostics: &mut Diagnostics) -> bool {
    let mut changed = false;
    for entry in 0..module.entry_points.len() {
        let stage = module.entry_points[entry].stage;
        if matches!(stage, Stage::Mesh | Stage::Amplification) && !options.permits(Extension::MeshShader) {
            rewrite_entry(module, entry, varyings, options, diagnostics);
            changed = true;
        }
    }
    changed
}

fn rewrite_entry(
    module: &mut Module,
    entry: usize,
    varyings: &mut Varyings,
    options: &Options,
    diagnostics: &mut Diagnostics,
) {
    let (stage, incoming) = (module.entry_points[entry].stage, module.entry_points[entry].payload);
    let functions = reachable_functions(module, module.entry_points[entry].function);
    let operands_of = |op| {
        let mut functions = functions.iter().map(|&id| module.function(id));
        functions.find_map(|function| {
            let value = function.values().find(|&value| function.inst(value).op == op)?;
            Some(function.type_of(&module.pool, *function.args(value).last()?))
        })
    };
    let last_operand = operands_of(if stage == Stage::Mesh { Op::SetMeshOutputCounts } else { Op::DispatchMesh });
    let payload_type = match incoming {
        Some(id) => Some(module.global(id).ty),
        None => last_operand.and_then(|ty| module.pool.types.as_pointer(ty)).map(|(_, pointee)| pointee),
    };
    let members =
        payload_type.map_or(Vec::new(), |ty| declare_members(module, entry, ty, varyings, options, diagnostics));
    let count = last_operand.map_or(Value::NONE, |_| {
        let builtin = if stage == Stage::Mesh { BuiltIn::PrimitiveCountNV } else { BuiltIn::TaskCountNV };
        let id = module.add_global(Global::variable("", Space::Output, Type::U32, Span::NONE));
        varyings.add(entry, id, StageVariable::new(String::new(), stage, Some(builtin)));
        module.address_of(id)
    });
    let payload = incoming.map(|id| module.address_of(id));
    for id in functions {
        rewrite(&mut module.functions[id.index()], &mut module.pool, |builder, inst, args| match (inst.op, args) {
            (Op::SetMeshOutputCounts, &[_, primitives]) => {
                builder.store(count, primitives);
                Some(Value::NONE)
            }
            (Op::DispatchMesh, &[x, y, z, source]) => {
                builder.emit_void(Op::Barrier(Barrier { device_memory: false, group_memory: true, sync: true }), &[]);
                for (index, &member) in (0..).zip(&members) {
                    let pointer = builder.access_at(source, index);
                    let value = builder.load(pointer);
                    builder.store(member, value);
                }
                let plane = builder.binary(Binary::Multiply, x, y);
                let groups = builder.binary(Binary::Multiply, plane, z);
                builder.store(count, groups);
                Some(Value::NONE)
            }
            (Op::Access, &[base, index]) if Some(base) == payload => {
                members.get(builder.pool.as_bits(index)? as usize).copied()
            }
            (Op::Load, &[pointer]) if Some(pointer) == payload => {
                let parts: Vec<Value> = members.iter().map(|&member| builder.load(member)).collect();
                Some(builder.construct(inst.ty, &parts))
            }
            _ => None,
        });
    }
}

/// Returns their addresses. A mesh shader's stay in `Space::TaskPayload`, so that pointers into them keep their types.
fn declare_members(
    module: &mut Module,
    entry: usize,
    payload: Type,
    varyings: &mut Varyings,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Value> {
    let stage = module.entry_points[entry].stage;
    let (space, prefix) = if stage == Stage::Mesh { (Space::TaskPayload, "in") } else { (Space::Output, "out") };
    let mut layouts = Layouts::new(&module.pool);
    let layout = layouts.of(payload, None, options.layout.storage_rule(), diagnostics);
    let (Shape::Struct(fields), Some(definition)) =
        (layouts.shape(layout.shape).clone(), module.pool.types.as_struct(payload))
    else {
        diagnostics.error(module.entry_points[entry].span, "the payload must be a struct");
        return Vec::new();
    };
    let members = definition.members.clone();
    let is_bool = |kind| kind == TypeKind::Scalar(Scalar::Bool);
    for member in members.iter().filter(|member| module.pool.types.contains(member.ty, &is_bool)) {
        diagnostics.error(member.span, "a payload cannot hold a bool under SPV_NV_mesh_shader; use a uint");
    }
    let declare = |(member, field): (Member, &Field)| {
        let mut variable = StageVariable::new(format!("{prefix}.var.{}", member.name), stage, None);
        variable.decorations = vec![(Decoration::PerTaskNV, None), (Decoration::Offset, Some(field.offset))];
        let id = module.add_global(Global::variable(member.name, space, member.ty, member.span));
        varyings.add(entry, id, variable);
        module.address_of(id)
    };
    members.into_iter().zip(&fields).map(declare).collect()
}
