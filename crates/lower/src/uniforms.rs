//! What the host supplies: resources, constant buffers, `$Globals` and specialisation constants.

use hlslc_interface::{Binding, Register, RegisterClass, ResourceKind, SpirvDecoration, SpirvDecorationOperands};
use hlslc_ir::{
    Global, GlobalId, GlobalKind, Member, Name, Op, Resource, ResourceType, Space, SpecConstant, Struct, Type,
    TypeKind, Value,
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
    Uniform {
        node: NodeId,
        data: Option<(GlobalId, u32)>,
    },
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
    /// Whether each element of an array of resources is bound by itself.
    splits_arrays: bool,
    first: Option<GlobalId>,
    span: Span,
}

impl Lowerer<'_> {
    /// Declares all of them, used or not, because that decides their bindings.
    pub fn declare_uniforms(&mut self) {
        let mut loose_data = None;
        for (index, global) in self.program.globals.iter().enumerate() {
            self.ir.span = global.span;
            self.homes[index] = Some(match &global.storage {
                Storage::Buffer { is_texture_buffer, members } => {
                    self.declare_block(global, *is_texture_buffer, members)
                }
                Storage::Uniform if self.is_bare_block(global) => {
                    let resource =
                        Resource { binding: binding_of(global), is_bare_struct: true, ..Resource::default() };
                    let element = self.ty(global.ty);
                    Home::Contents(self.add_buffer(
                        self.text(global.name),
                        ResourceKind::ConstantBuffer,
                        element,
                        resource,
                    ))
                }
                Storage::Uniform
                    if global.binding.as_ref().is_some_and(|binding| binding.spirv.storage_class.is_some()) =>
                {
                    self.declare_inline_uniform(global)
                }
                Storage::Uniform => {
                    let data = self.declare_data(global, |this| {
                        *loose_data.get_or_insert_with(|| {
                            this.add_block("$Globals", ResourceKind::ConstantBuffer, Binding::default())
                        })
                    });
                    Home::Uniform { data, node: self.declare_early_resources(global) }
                }
                Storage::SpecConstant(id) => self.declare_spec_constant(global, *id),
                _ => continue,
            });
        }
        self.declare_late_resources();
    }

    /// A global with `vk::ext_storage_class` is a variable of that class, and no member of `$Globals`.
    fn declare_inline_uniform(&mut self, global: &tree::Global) -> Home {
        const BINDING: u32 = 33;
        const DESCRIPTOR_SET: u32 = 34;
        let Binding { vulkan, registers, spirv: mut attributes, .. } = binding_of(global);
        if let Some(slot) = vulkan {
            for (decoration, number) in [(BINDING, slot.binding), (DESCRIPTOR_SET, slot.set.unwrap_or(0))] {
                attributes
                    .decorations
                    .push(SpirvDecoration { decoration, operands: SpirvDecorationOperands::Literals(vec![number]) });
            }
        } else if !registers.is_empty() {
            self.error("a variable with vk::ext_storage_class is bound with [[vk::binding]], not with a register");
        }
        let ty = self.ty(global.ty);
        Home::Pointer(self.spirv_variable(self.text(global.name), ty, None, &attributes, global.span))
    }

    /// Whether a struct variable is a constant buffer all by itself.
    fn is_bare_block(&self, global: &tree::Global) -> bool {
        self.ir.target.has_bare_blocks
            && global.binding.as_ref().is_some_and(|binding| binding.push_constant || binding.shader_record)
            && matches!(self.program[global.ty], tree::Type::Struct(_))
    }

    /// The resources that are declared inside a block are bound before it.
    fn declare_block(&mut self, global: &tree::Global, is_texture_buffer: bool, members: &[tree::GlobalId]) -> Home {
        let nodes: Vec<NodeId> =
            members.iter().map(|&member| self.declare_early_resources(&self.program[member])).collect();
        let kind = if is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
        let block = self.add_block(self.text(global.name), kind, binding_of(global));
        for (&member, node) in members.iter().zip(nodes) {
            let data = self.declare_data(&self.program[member], |_| block);
            self.homes[member.index()] = Some(Home::Uniform { node, data });
        }
        Home::Contents(block)
    }

    /// A `cbuffer` or a `tbuffer`, whose members are yet to come.
    fn add_block(&mut self, name: &str, kind: ResourceKind, binding: Binding) -> GlobalId {
        let element = self.ir.pool.types.add_struct(Struct { name: name.into(), ..Struct::default() });
        self.add_buffer(name, kind, element, Resource { binding, is_block: true, ..Resource::default() })
    }

    fn add_buffer(&mut self, name: &str, kind: ResourceKind, element: Type, mut resource: Resource) -> GlobalId {
        let ty = self.ir.pool.types.intern(TypeKind::Resource(ResourceType { kind, element }));
        resource.binding.registers =
            register_for(&resource.binding, kind.register_class(), false).into_iter().collect();
        self.add_resource(name.into(), ty, resource, self.ir.span)
    }

    fn add_resource(&mut self, name: Name, ty: Type, resource: Resource, span: Span) -> GlobalId {
        self.module.add_global(Global {
            name,
            space: Space::Resource,
            ty,
            kind: GlobalKind::Resource(Box::new(resource)),
            span,
        })
    }

    /// Adds a variable's plain data, if it has any, to a constant buffer.
    fn declare_data(
        &mut self,
        global: &tree::Global,
        block: impl FnOnce(&mut Self) -> GlobalId,
    ) -> Option<(GlobalId, u32)> {
        let member = Member {
            ty: self.plain_data(global.ty)?,
            pack_offset: global.pack_offset,
            vulkan_offset: global.vulkan_offset,
            spirv: binding_of(global).spirv,
            span: global.span,
            ..self.member(self.text(global.name), global.ty)
        };
        let block = block(self);
        Some((block, self.add_member(block, member)))
    }

    /// For Direct3D, DXC takes resources out of structs and blocks element by element, and binds them after all others.
    fn is_bound_late(&self, global: &tree::Global) -> bool {
        self.ir.target.binds_nested_resources_last
            && (global.storage != Storage::Uniform || !self.fields(self.innermost(global.ty)).is_empty())
    }

    /// A placeholder, if they are bound late.
    fn declare_early_resources(&mut self, global: &tree::Global) -> NodeId {
        if self.is_bound_late(global) { self.add_node(Node::Data) } else { self.declare_resources_of(global) }
    }

    /// DXC goes through the constant buffers in order, and `$Globals` is its first.
    fn declare_late_resources(&mut self) {
        let (loose, in_blocks): (Vec<_>, Vec<_>) =
            self.program.globals.iter().enumerate().partition(|(_, global)| global.storage == Storage::Uniform);
        for (index, global) in loose.into_iter().chain(in_blocks) {
            if let Some(Home::Uniform { data, .. }) = self.homes[index]
                && self.is_bound_late(global)
                && self.holds_resource(global.ty)
            {
                self.ir.span = global.span;
                self.homes[index] = Some(Home::Uniform { data, node: self.declare_resources_of(global) });
            }
            if let (Storage::Uniform, tree::Type::Resource { element, .. }) = (&global.storage, self.program[global.ty])
                && self.loses_resources_in_buffer(element)
            {
                self.ir.span = global.span;
                let node = self.declare_resources_of(&tree::Global { ty: element, binding: None, ..global.clone() });
                self.resources_in_buffers.insert(tree::GlobalId(index as u32), node);
            }
        }
    }

    fn declare_resources_of(&mut self, global: &tree::Global) -> NodeId {
        let is_struct = matches!(self.program[self.innermost(global.ty)], tree::Type::Struct(_));
        let splits_arrays = self.is_bound_late(global);
        let mut owner = Owner { binding: binding_of(global), is_struct, splits_arrays, first: None, span: global.span };
        self.declare_resources(self.text(global.name).into(), global.ty, Default::default(), &mut owner)
    }

    fn add_member(&mut self, block: GlobalId, member: Member) -> u32 {
        let types = &mut self.ir.builder.pool.types;
        let element = types.as_resource(self.module.global(block).ty).map(|resource| types.kind(resource.element));
        let Some(TypeKind::Struct(id)) = element else { return 0 };
        let members = &mut types.structure_mut(id).members;
        members.push(member);
        members.len() as u32 - 1
    }

    /// Whether a `ConstantBuffer<T>` of this type has resources that are bound apart from it.
    pub fn loses_resources_in_buffer(&self, id: TypeId) -> bool {
        self.ir.target.binds_nested_resources_last && self.holds_resource(id)
    }

    /// What a `ConstantBuffer<T>` holds of its `T`.
    pub fn buffer_data(&mut self, id: TypeId) -> Type {
        let whole = self.ty(id);
        if !self.loses_resources_in_buffer(id) {
            return whole;
        }
        if let Some(&known) = self.types.buffer_data.get(&whole) {
            return known;
        }
        let data = self.plain_data(id).unwrap_or_else(|| {
            let whole = self.ir.pool.types.as_struct(whole).cloned().unwrap_or_default();
            self.ir.pool.types.add_struct(Struct { members: Vec::new(), ..whole })
        });
        self.types.buffer_data.insert(whole, data);
        data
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
        let whole = self.ir.pool.types.as_struct(ty)?.clone();
        let fields = self.fields(id).iter().filter(|field| opens_member(field));
        let members: Vec<Member> = fields
            .filter_map(|field| Some(Member { ty: self.plain_data(field.ty)?, ..self.field_member(field) }))
            .collect();
        (!members.is_empty()).then(|| self.ir.pool.types.add_struct(Struct { members, ..whole }))
    }

    fn declare_resources(
        &mut self,
        name: Name,
        id: TypeId,
        coherence: hlslc_interface::Coherence,
        owner: &mut Owner,
    ) -> NodeId {
        let is_split = owner.splits_arrays && self.array_shape(id).is_some_and(|(_, length)| length > 0);
        let node = match (self.program[self.innermost(id)], self.array_shape(id)) {
            (tree::Type::Resource { kind, element, samples }, _) if !is_split => {
                let mut resource = Resource {
                    binding: self.next_binding(id, kind.register_class(), owner),
                    matrix: self.matrix_layout(element),
                    normalization: self.normalization(element),
                    sample_count: samples,
                    ..Resource::default()
                };
                resource.binding.coherence = resource.binding.coherence.max(coherence);
                if owner.is_struct {
                    resource.first_of_struct =
                        Some(*owner.first.get_or_insert(GlobalId(self.module.globals.len() as u32)));
                }
                let ty = self.ty(id);
                Node::Global(self.add_resource(name, ty, resource, owner.span))
            }
            _ if !self.holds_resource(id) => Node::Data,
            (_, Some(_)) => return self.declare_elements(&name, id, coherence, owner, &mut 0),
            _ => self.node_of_fields(id, |this, field| {
                let name =
                    if field.is_base { name.clone() } else { format!("{name}.{}", this.text(field.name)).into() };
                this.declare_resources(name, field.ty, coherence.max(field.coherence), owner)
            }),
        };
        self.add_node(node)
    }

    /// The node of a type whose resources have no bindings. An array has the node of its element.
    pub fn unbound_resources(&mut self, id: TypeId) -> NodeId {
        let id = self.innermost(id);
        let node = if self.fields(id).is_empty() || !self.holds_resource(id) {
            Node::Data
        } else {
            self.node_of_fields(id, |this, field| this.unbound_resources(field.ty))
        };
        self.add_node(node)
    }

    fn node_of_fields(&mut self, id: TypeId, mut node_of: impl FnMut(&mut Self, &tree::Field) -> NodeId) -> Node {
        let (mut fields, mut members) = (Vec::new(), 0);
        for field in self.fields(id) {
            let node = node_of(self, field);
            let has_data = self.plain_data(field.ty).is_some();
            members += u32::from(has_data && opens_member(field));
            fields.push((node, has_data.then(|| members - 1)));
        }
        Node::Fields(fields)
    }

    /// `next` counts the elements through all dimensions, which is how Vulkan's names number them.
    fn declare_elements(
        &mut self,
        name: &str,
        id: TypeId,
        coherence: hlslc_interface::Coherence,
        owner: &mut Owner,
        next: &mut u32,
    ) -> NodeId {
        let Some((element, length)) = self.array_shape(id) else {
            let name = if owner.splits_arrays { name.to_owned() } else { format!("{name}[{next}]") };
            *next += 1;
            return self.declare_resources(name.into(), id, coherence, owner);
        };
        let mut elements = Vec::new();
        while elements.len() < length as usize && self.nodes.len() < MOST_SPLIT_PARTS {
            let name = if owner.splits_arrays { format!("{name}.{}", elements.len()) } else { name.to_owned() };
            elements.push(self.declare_elements(&name, element, coherence, owner, next));
        }
        if length == 0 || elements.len() < length as usize {
            self.error(format!(
                "resources in structs and blocks need bounded arrays, with at most {MOST_SPLIT_PARTS} parts in all"
            ));
        }
        self.add_node(Node::Elements(elements))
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
        self.module.spec_constants.push(SpecConstant { name: name.into(), id, default, span: global.span });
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

fn binding_of(global: &tree::Global) -> Binding {
    global.binding.as_deref().cloned().unwrap_or_default()
}

/// Each element of an array of structs has its own resources.
const MOST_SPLIT_PARTS: usize = 1 << 16;

/// The register for a resource of `class`. One of another class is kept for the back end to judge, unless it may be
/// meant for another member of a struct.
fn register_for(binding: &Binding, class: RegisterClass, in_struct: bool) -> Option<Register> {
    let fits = |register: &&Register| register.slot.is_none_or(|(given, _)| given == class);
    binding.registers.iter().rfind(fits).or(binding.registers.first().filter(|_| !in_struct)).copied()
}
