//! The function around an entry point, which moves values between the user's parameters and the stage's variables.

mod parameter;
mod port;
mod varying;

use hlslc_interface::{BranchHint, Scalar, Stage, SystemValue};
use hlslc_ir::{Barrier, Compare, Direction, EntryPoint, Function, FunctionId, Linkage, Op, Signature, Type, Value};
use hlslc_sema::tree::{self, ExpressionId};

use crate::call::Call;
use crate::lowerer::Lowerer;
use crate::place::Place;
use varying::{Declaration, Group};

/// Which of a stage's functions is being wrapped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Main,
    PatchConstants,
}

impl<'a> Lowerer<'a> {
    pub fn entry_mut(&mut self) -> &mut EntryPoint {
        &mut self.module.entry_points[self.entry.unwrap_or(0)]
    }

    pub fn entry_point(&mut self, root: hlslc_sema::EntryPoint, name: &str) {
        let hlslc_sema::EntryPoint { function: id, stage, patch_constant_function: patch_constants } = root;
        let source = &self.program[id];
        let attributes = source.attributes.as_deref().cloned().unwrap_or_default();
        if !stage.is_ray_tracing() && self.module.entry_points.iter().any(|entry| entry.name == name) {
            self.error_at(source.span, format!("there is already an entry point called '{name}'"));
        }
        let function = self.module.add_function(Function::default());
        let mut entry = EntryPoint::new(name.to_owned(), stage, function, source.span);
        entry.attributes = attributes.entry;
        entry.attributes.stage_span = attributes.stage_span;
        if stage == Stage::Node {
            entry.attributes.threads.get_or_insert([1; 3]);
        }
        self.entry = Some(self.module.entry_points.len());
        self.module.entry_points.push(entry);

        self.define_wrapper(function, id, name, |this| {
            this.run_phase(id, Phase::Main);
            this.write_clip_planes(&attributes.clip_planes);
            if let Some(patch_constants) = patch_constants.filter(|_| !this.ir.target.has_patch_constant_function) {
                this.run_in_first_thread(patch_constants);
            }
        });
        if let Some(id) = patch_constants.filter(|_| self.ir.target.has_patch_constant_function) {
            let function = self.module.add_function(Function::default());
            let name = self.text(self.program[id].name);
            self.define_wrapper(function, id, name, |this| this.run_phase(id, Phase::PatchConstants));
            self.entry_mut().patch_constant_function = Some(function);
        }
        self.lower_pending();
        if let Some(patch_constants) = patch_constants {
            self.check_phases_are_apart([id, patch_constants]);
        }
        self.entry = None;
    }

    /// As in DXC, neither of a hull shader's functions may call the other.
    fn check_phases_are_apart(&mut self, [main, patch_constants]: [tree::FunctionId; 2]) {
        for (caller, callee) in [(main, patch_constants), (patch_constants, main)] {
            if self.calls(caller, callee) {
                let [from, to] = [caller, callee].map(|id| self.text(self.program[id].name));
                self.error_at(
                    self.program[main].span,
                    format!("'{from}' calls '{to}', but they are separate phases of a hull shader"),
                );
            }
        }
    }

    fn define_wrapper(
        &mut self,
        function: FunctionId,
        source: tree::FunctionId,
        name: &str,
        body: impl FnOnce(&mut Self),
    ) {
        let mut empty = Function::new(name, self.program[source].span);
        (empty.linkage, empty.mangled_name) = (Linkage::Entry, self.mangled_name(source, name));
        let (wrapper, _) = self.build_function(empty, |this| {
            body(this);
            this.ir.emit_void(Op::Return, &[]);
        });
        self.module.functions[function.index()] = wrapper;
    }

    fn run_phase(&mut self, id: tree::FunctionId, phase: Phase) {
        let source = &self.program[id];
        self.set_up_statics();
        let result_place = self.result_place(source, phase);
        let mut call = Call::default();
        let mut outputs = Vec::new();
        for parameter in &source.parameters {
            self.ir.span = self.program[parameter.local].span;
            if let tree::Type::Node(object, record) = self.program[self.program[parameter.local].ty] {
                self.pass_port(source, parameter, (object, record), &mut call);
                continue;
            }
            outputs.extend(self.pass_parameter(parameter, phase, &mut call));
        }
        self.ir.span = source.span;
        let result = self.finish_call(id, call);
        if let Some(place) = result_place {
            self.write_output(place, result, phase);
        }
        for (place, variable) in outputs {
            let value = self.ir.load(variable);
            self.write_output(place, value, phase);
        }
    }

    fn result_place(&mut self, source: &'a tree::Function, phase: Phase) -> Option<Place> {
        if self.program[source.result] == tree::Type::Void {
            return None;
        }
        let stage = self.entry_mut().stage;
        if !matches!(stage, Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Pixel) {
            self.error_at(source.span, format!("a {} shader must return void", stage.name()));
            return None;
        }
        let declaration = Declaration {
            name: self.text(source.name),
            ty: source.result,
            varying: &source.result_varying,
            is_precise: source.is_precise,
            is_parameter: false,
            span: source.span,
        };
        Some(self.output_place(declaration, phase))
    }

    fn write_output(&mut self, mut place: Place, value: Value, phase: Phase) {
        if self.entry_mut().stage == Stage::Hull && phase == Phase::Main {
            let index = self.control_point_index();
            place = self.vertex_of(place, index);
        }
        let value = self.precise_if(self.is_precise_output(&place), value);
        self.store(&place, value);
    }

    /// One vertex of an output that was declared for a single vertex, and whose globals hold them all.
    fn vertex_of(&mut self, place: Place, index: Value) -> Place {
        match place {
            Place::Scattered(mut whole) => {
                whole.indices.push(index);
                Place::Scattered(whole)
            }
            _ => self.part(place, index),
        }
    }

    fn control_point_index(&mut self) -> Value {
        let group = Group::new(Direction::Input, Signature::Main);
        let varying = self.implicit_varying(SystemValue::OutputControlPointId.name(), Type::U32, group);
        let address = self.address_of(varying);
        let index = self.ir.load(address);
        if self.ir.type_of(index).as_scalar().is_some() {
            self.ir.convert(index, Scalar::U32)
        } else {
            self.ir.pool.u32(0)
        }
    }

    /// Vulkan has one function for both of a hull shader's phases.
    fn run_in_first_thread(&mut self, patch_constants: tree::FunctionId) {
        self.ir.emit_void(Op::Barrier(Barrier { device_memory: false, group_memory: false, sync: true }), &[]);
        let index = self.control_point_index();
        let is_first = self.ir.compare_with(Compare::Equal, index, 0.0);
        let construct = self.ir.emit_void(Op::If(BranchHint::None), &[is_first]);
        self.run_phase(patch_constants, Phase::PatchConstants);
        for closer in [Op::Else, Op::End] {
            self.ir.exit(construct, &[]);
            self.ir.emit_void(closer, &[]);
        }
    }

    /// `[clipplanes]` gives a clip distance for each plane, from the position that was just written.
    fn write_clip_planes(&mut self, planes: &[ExpressionId]) {
        if planes.is_empty() || !self.ir.target.has_clip_planes {
            return;
        }
        let is_position = |global: &hlslc_ir::Global| {
            global.ty == Type::vector(Scalar::F32, 4)
                && global.varying().is_some_and(|varying| {
                    varying.direction == Direction::Output
                        && varying.semantic.system_value() == Some(SystemValue::Position)
                })
        };
        let function = &self.ir.function;
        let position = function.values().rev().find_map(|value| match function.definition(value)? {
            (Op::Store, &[pointer, stored]) if is_position(self.module.global(self.ir.pool.as_global(pointer)?)) => {
                Some(stored)
            }
            _ => None,
        });
        let Some(position) = position else { return self.error("[clipplanes] needs an SV_Position output") };
        for (index, &plane) in planes.iter().enumerate() {
            let plane = self.value(plane);
            let distance = self.ir.dot(position, plane);
            let semantic = format!("{}{index}", SystemValue::ClipDistance.name());
            let output = self.implicit_varying(&semantic, Type::F32, Group::new(Direction::Output, Signature::Main));
            let address = self.address_of(output);
            self.ir.store(address, distance);
        }
    }
}
