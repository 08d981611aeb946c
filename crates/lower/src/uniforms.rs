//! What the host supplies: resources, constant buffers, `$Globals` and specialisation constants.

use hlslc_interface::{Binding, Register, RegisterClass, ResourceKind};
use hlslc_ir::{
    Global, GlobalId, GlobalKind, Member, Op, Resource, ResourceType, Space, SpecConstant, Struct, Type, TypeKind, Value,
};
use hlslc_sema::tree::{self, Storage, TypeId};
use hlslc_source::Span;

use crate::emit::Values;
use crate::lowerer::Lowerer;
use crate::place::Place;
use crate::scattered::{Node, NodeId, Scattered};
use crate::types::opens_member;

/// Where one of the program's globals is in the module.
#[derive(Clone, Copy)]
pub enum Home {
    /// Its resources are under `node`, and its plain data is this member of a constant buffer.
    Uniform { node: NodeId, data: Option<(GlobalId, u32)> },
    /// All that this constant buffer holds.
    Contents(GlobalId),
    SpecConstant(u32),
    Pointer(Value),
    Constant(Value),
    /// Computed by this function at each use.
    Computed(hlslc_ir::FunctionId),
}

/// One variable, while its resources are being declared.
struct Owner {
    /// The registers advance as resources take them.
    binding: Binding,
    is_struct: bool,
    first: Option<GlobalId>,
    span: Span,
}

impl Lowerer<'_> {
    /// Declares all of them, used or not, because that decides their bindings.
    pub fn declare_uniforms(&mut self) {
        let mut loose_data = None;
        for (index, global) in self.program.globals.iter().enumerate() {
            self.ir.span = global.span;
            let binding = global.binding.as_deref().cloned().unwrap_or_default();
            let name = self.text(global.name);
            let is_bare_block = self.ir.is_vulkan()
                && (binding.push_constant || binding.shader_record)
                && matches!(self.program[global.ty], tree::Type::Struct(_));
            self.homes[index] = Some(match global.storage {
                Storage::Buffer { is_texture_buffer, .. } => {
                    let kind = if is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
                    Home::Contents(self.add_block(name, kind, binding))
                }
                Storage::Uniform if is_bare_block => {
                    let (element, resource) = (self.ty(global.ty), Resource { binding, is_bare_struct: true, ..Resource::default() });
                    Home::Contents(self.add_buffer(name, ResourceKind::ConstantBuffer, element, resource))
                }
                Storage::Uniform => self.declare_uniform(global, binding, |this| {
                    *loose_data.get_or_insert_with(|| this.add_block("$Globals", ResourceKind::ConstantBuffer, Binding::default()))
                }),
                Storage::BufferMember(block) => match self.homes[block.index()] {
                    Some(Home::Contents(block)) => self.declare_uniform(global, binding, |_| block),
                    _ => continue,
                },
                Storage::SpecConstant(id) => self.declare_spec_constant(global, id),
                _ => continue,
            });
        }
    }

    /// A `cbuffer` or a `tbuffer`, whose members are yet to come.
    fn add_block(&mut self, name: &str, kind: ResourceKind, binding: Binding) -> GlobalId {
        let element = self.ir.pool.types.add_struct(Struct { name: name.to_owned(), ..Struct::default() });
        self.add_buffer(name, kind, element, Resource { binding, is_block: true, ..Resource::default() })
    }

    fn add_buffer(&mut self, name: &str, kind: ResourceKind, element: Type, mut resource: Resource) -> GlobalId {
        let ty = self.ir.pool.types.intern(TypeKind::Resource(ResourceType { kind, element }));
        resource.binding.registers = register_for(&resource.binding, kind.register_class(), false).into_iter().collect();
        self.add_resource(name.to_owned(), ty, resource, self.ir.span)
    }

    fn add_resource(&mut self, name: String, ty: Type, resource: Resource, span: Span) -> GlobalId {
        self.module.add_global(Global { name, space: Space::Resource, ty, kind: GlobalKind::Resource(Box::new(resource)), span })
    }

    fn declare_uniform(&mut self, global: &tree::Global, binding: Binding, block: impl FnOnce(&mut Self) -> GlobalId) -> Home {
        let name = self.text(global.name);
        let data = self.plain_data(global.ty).map(|ty| {
            let member = Member {
                ty,
                pack_offset: global.pack_offset,
                vulkan_offset: global.vulkan_offset,
                spirv: binding.spirv.clone(),
                span: global.span,
                ..self.member(name, global.ty)
            };
            let block = block(self);
            (block, self.add_member(block, member))
        });
        let is_struct = matches!(self.program[self.innermost(global.ty)], tree::Type::Struct(_));
        let mut owner = Owner { binding, is_struct, first: None, span: global.span };
        Home::Uniform { node: self.declare_resources(name.to_owned(), global.ty, false, &mut owner), data }
    }

    fn add_member(&mut self, block: GlobalId, member: Member) -> u32 {
        let types = &mut self.ir.builder.pool.types;
        let element = types.as_resource(self.module.global(block).ty).map(|resource| types.kind(resource.element));
        let Some(TypeKind::Struct(id)) = element else { return 0 };
        let members = &mut types.structure_mut(id).members;
        members.push(member);
        members.len() as u32 - 1
    }

    /// A type without its resources; `None` if that leaves nothing.
    fn plain_data(&mut self, id: TypeId) -> Option<Type> {
        let ty = self.ty(id);
        if !self.holds_resource(id) {
            return Some(ty);
        }
        if let Some((element, length)) = self.array_shape(id) {
            return self.plain_data(element).map(|element| self.ir.pool.types.array(element, length));
        }
        let name = self.ir.pool.types.as_struct(ty)?.name.clone();
        let fields = self.fields(id).iter().filter(|field| opens_member(field));
        let members: Vec<Member> =
            fields.filter_map(|field| Some(Member { ty: self.plain_data(field.ty)?, ..self.field_member(field) })).collect();
        (!members.is_empty()).then(|| self.ir.pool.types.add_struct(Struct { name, members, is_ray_payload: false }))
    }

    fn declare_resources(&mut self, name: String, id: TypeId, is_coherent: bool, owner: &mut Owner) -> NodeId {
        let node = match (self.program[self.innermost(id)], self.array_shape(id)) {
            (tree::Type::Resource { kind, element, samples }, _) => {
                let mut resource = Resource {
                    binding: self.next_binding(id, kind.register_class(), owner),
                    matrix: self.matrix_layout(element),
                    normalization: self.normalization(element),
                    sample_count: samples,
                    ..Resource::default()
                };
                resource.binding.globally_coherent |= is_coherent;
                if owner.is_struct {
                    resource.first_of_struct = Some(*owner.first.get_or_insert(GlobalId(self.module.globals.len() as u32)));
                }
                let ty = self.ty(id);
                Node::Global(self.add_resource(name, ty, resource, owner.span))
            }
            _ if !self.holds_resource(id) => Node::Data,
            (_, Some((element, length))) => {
                if !(1..=MOST_SPLIT_ELEMENTS).contains(&length) {
                    self.error(format!("an array of structs that hold resources needs a length from 1 to {MOST_SPLIT_ELEMENTS}"));
                }
                let indices = 0..length.min(MOST_SPLIT_ELEMENTS);
                Node::Elements(indices.map(|index| self.declare_resources(format!("{name}[{index}]"), element, is_coherent, owner)).collect())
            }
            _ => {
                let (mut fields, mut members) = (Vec::new(), 0);
                for field in self.fields(id) {
                    let name = if field.is_base { name.clone() } else { format!("{name}.{}", self.text(field.name)) };
                    let node = self.declare_resources(name, field.ty, is_coherent || field.is_globally_coherent, owner);
                    let has_data = self.plain_data(field.ty).is_some();
                    members += u32::from(has_data && opens_member(field));
                    fields.push((node, has_data.then(|| members - 1)));
                }
                Node::Fields(fields)
            }
        };
        self.add_node(node)
    }

    /// The binding of the owner's next resource, which is of type `id`.
    fn next_binding(&self, id: TypeId, class: RegisterClass, owner: &mut Owner) -> Binding {
        let registers = register_for(&owner.binding, class, owner.is_struct).into_iter().collect();
        let count = self.array_lengths(id).into_iter().fold(1, u32::saturating_mul);
        let binding = Binding { registers, ..owner.binding.clone() };
        for (given, next) in owner.binding.registers.iter_mut().filter_map(|register| register.slot.as_mut()) {
            *next = next.saturating_add(if *given == class { count } else { 0 });
        }
        binding
    }

    fn declare_spec_constant(&mut self, global: &tree::Global, id: u32) -> Home {
        let default = match global.initializer {
            Some(initializer) => self.value(initializer),
            None => self.fresh_value(global.ty, true),
        };
        let name = self.text(global.name).to_owned();
        self.module.spec_constants.push(SpecConstant { name, id, default, span: global.span });
        Home::SpecConstant(self.module.spec_constants.len() as u32 - 1)
    }

    pub fn home_place(&mut self, home: Home, id: TypeId) -> Place {
        let ty = self.ty(id);
        match home {
            Home::Uniform { node, data } => {
                let data = data.map(|(block, member)| {
                    let contents = self.buffer_contents(block);
                    self.ir.access_at(contents, member)
                });
                self.settle(Scattered { node, ty: id, indices: Values::new(), data })
            }
            Home::Contents(buffer) => Place::Pointer(self.buffer_contents(buffer)),
            Home::SpecConstant(index) => Place::Value(self.ir.emit(Op::SpecConstant(index), ty, &[])),
            Home::Pointer(pointer) => Place::Pointer(pointer),
            Home::Constant(value) => Place::Value(value),
            Home::Computed(function) => Place::Value(self.ir.emit(Op::Call(function), ty, &[])),
        }
    }

    fn buffer_contents(&mut self, buffer: GlobalId) -> Value {
        let address = self.address_of(buffer);
        let handle = self.ir.load(address);
        self.ir.contents(handle)
    }
}

/// Each element of an array of structs has its own resources.
const MOST_SPLIT_ELEMENTS: u32 = 4096;

/// The register for a resource of `class`. One of another class is kept for the back end to judge, unless it may be
/// meant for another member of a struct.
fn register_for(binding: &Binding, class: RegisterClass, in_struct: bool) -> Option<Register> {
    let fits = |register: &&Register| register.slot.is_none_or(|(given, _)| given == class);
    binding.registers.iter().rfind(fits).or(binding.registers.first().filter(|_| !in_struct)).copied()
}
