//! The types that each operation takes and gives. No match here has a default, so a new operation needs a rule.

use hlslc_interface::{ResourceKind, Scalar};

use crate::{Atomic, Function, Module, Op, Space, Type, TypeKind, Types, Value};

/// One instruction's result and operands.
pub struct Typed<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub types: &'a Types,
    pub ty: Type,
    pub args: &'a [Type],
    pub values: &'a [Value],
}

/// Whether it is a scalar or a vector whose component type passes the test.
pub fn is_of(ty: Type, test: impl FnOnce(Scalar) -> bool) -> bool {
    ty.as_vector().is_some_and(|(scalar, _)| test(scalar))
}

pub fn is_number(ty: Type) -> bool {
    is_of(ty, |scalar| scalar != Scalar::Bool)
}

pub fn is_index(ty: Type) -> bool {
    ty == Type::I32 || ty == Type::U32
}

impl Typed<'_> {
    pub fn is(&self, args: &[Type], result: Type) -> bool {
        self.args == args && self.ty == result
    }

    /// Whether it has this many operands, all of the result's type.
    pub fn is_closed(&self, count: usize) -> bool {
        self.args.len() == count && self.args.iter().all(|&arg| arg == self.ty)
    }

    pub fn is_statement(&self) -> bool {
        self.ty == Type::VOID
    }

    pub fn pointee(&self, pointer: Type) -> Option<Type> {
        self.types.as_pointer(pointer).map(|(_, pointee)| pointee)
    }

    pub fn space(&self, pointer: Type) -> Option<Space> {
        self.types.as_pointer(pointer).map(|(space, _)| space)
    }

    pub fn resource_kind(&self, ty: Type) -> Option<ResourceKind> {
        self.types.as_resource(ty).map(|resource| resource.kind)
    }

    /// The result, less the residency status that it must have if `status`.
    pub fn without_status(&self, status: bool) -> Option<Type> {
        if !status {
            return Some(self.ty);
        }
        match &self.types.as_struct(self.ty)?.members[..] {
            [value, status] if status.ty == Type::U32 => Some(value.ty),
            _ => None,
        }
    }

    /// Whether a variable or a `Phi` can hold it.
    fn is_value(&self, ty: Type) -> bool {
        ty != Type::VOID && self.pointee(ty).is_none()
    }

    pub fn fits(&self, op: Op) -> bool {
        let Typed { module, types, ty, args, .. } = *self;
        let has_part = |whole, index| types.part_count(whole).is_some_and(|count| index < count);
        let is_bytes = |buffer| matches!(self.resource_kind(buffer), Some(ResourceKind::ByteAddressBuffer(_)));
        let is_writable = |resource| self.resource_kind(resource).is_some_and(ResourceKind::is_writable);
        let is_structured = |buffer| self.resource_kind(buffer).is_some_and(ResourceKind::is_structured);
        match op {
            Op::Block | Op::Else | Op::Loop(_) | Op::End | Op::Unreachable => self.is(&[], Type::VOID),
            Op::If(_) => self.is(&[Type::BOOL], Type::VOID),
            Op::Switch(_) => {
                self.is_statement()
                    && matches!(*args, [selector] if selector.as_scalar().is_some_and(Scalar::is_integer))
            }
            Op::Case { default } => self.is_statement() && (default || !args.is_empty()),
            // Their operands are held to the phis that they feed.
            Op::Exit | Op::Repeat | Op::Fallthrough => self.is_statement(),
            Op::Phi => self.is_value(ty) && (args.is_empty() || args == [ty]),
            Op::Return if self.function.result == Type::VOID => self.is(&[], Type::VOID),
            Op::Return => self.is(&[self.function.result], Type::VOID),
            Op::Parameter(index) => args.is_empty() && self.function.parameters.get(index as usize) == Some(&ty),
            Op::Call(callee) => {
                module.functions.get(callee.index()).is_some_and(|callee| self.is(&callee.parameters, callee.result))
            }

            Op::Variable => {
                args.is_empty() && matches!(types.as_pointer(ty), Some((Space::Function, held)) if self.is_value(held))
            }
            Op::Access => matches!(*args, [base, index] if is_index(index) && self.reaches_part(base)),
            Op::Load => matches!(*args, [pointer] if self.pointee(pointer) == Some(ty)),
            Op::Store => self.is_statement() && matches!(*args, [to, stored] if self.pointee(to) == Some(stored)),
            Op::LoadWithStatus => matches!(*args, [pointer]
                if matches!(self.space(pointer), Some(Space::Storage | Space::ReadOnlyStorage))
                    && self.pointee(pointer) == self.without_status(true)),
            Op::Atomic(atomic) => self.fits_atomic(atomic),
            Op::Dereference { .. } => {
                self.space(ty) == Some(Space::Device) && matches!(*args, [address] if self.is_address(address))
            }

            Op::Construct => {
                types.part_count(ty) == Some(args.len() as u32)
                    && (0..).zip(args).all(|(index, &arg)| arg == types.part(ty, index))
            }
            Op::Extract(index) => matches!(*args, [whole] if has_part(whole, index) && types.part(whole, index) == ty),
            Op::Insert(index) => has_part(ty, index) && args == [ty, types.part(ty, index)],
            Op::ExtractDynamic => matches!(*args, [whole, index]
                if types.as_struct(whole).is_none() && self.is_value(ty) && types.part(whole, 0) == ty && is_index(index)),
            Op::Shuffle(pattern) => matches!(*args, [a, b]
                if [a, b, ty].iter().all(|&it| it.lanes() > 1 && types.scalar_of(it) == types.scalar_of(ty))
                    && pattern.iter().all(|&component| component < a.lanes() + b.lanes())),
            Op::Select => {
                self.is_value(ty) && (args == [Type::BOOL, ty, ty] || args == [ty.with_scalar(Scalar::Bool), ty, ty])
            }

            Op::Binary(binary) => self.fits_binary(binary),
            Op::Compare(compare) => self.fits_compare(compare),
            Op::Negate => self.is_closed(1) && is_number(ty),
            Op::Not => self.is_closed(1) && is_of(ty, |scalar| !scalar.is_float()),
            Op::Convert => matches!(*args, [from] if is_number(from) && is_number(ty) && from.lanes() == ty.lanes()),
            Op::Bitcast => matches!(*args, [from] if self.has_same_bits(from)),
            Op::Math(math) => self.fits_math(math),
            Op::Formula(formula) => self.fits_formula(formula),
            Op::Packing(packing) => self.fits_packing(packing),
            Op::Precise | Op::NonUniform => self.is_closed(1) && self.is_value(ty),
            Op::SpecConstant(index) => (module.spec_constants.get(index as usize))
                .is_some_and(|constant| self.is(&[], module.pool.constant_type(constant.default))),

            Op::HeapHandle(_) => {
                (types.as_resource(ty).is_some() || self.is_statement()) && matches!(*args, [index] if is_index(index))
            }
            Op::Contents => matches!(*args, [buffer] if self.points_into(buffer)),
            Op::BufferSize => {
                self.without_status(true) == Some(Type::U32)
                    && matches!(*args, [buffer] if is_bytes(buffer) || is_structured(buffer))
            }
            Op::UpdateCounter(step) => {
                matches!((step, ty, args), (1 | -1, Type::U32, &[buffer]) if is_structured(buffer) && is_writable(buffer))
            }
            Op::RawLoad { status } => {
                self.without_status(status).is_some_and(|ty| is_number(ty) || types.as_long_vector(ty).is_some())
                    && matches!(*args, [buffer, Type::U32] if is_bytes(buffer))
            }
            Op::RawStore => matches!(*args, [buffer, Type::U32, value]
                if self.is_statement() && is_bytes(buffer) && is_writable(buffer)
                    && (is_number(value) || types.as_long_vector(value).is_some())),
            Op::RawPointer => {
                matches!(types.as_pointer(ty), Some((Space::Storage, held)) if held.as_scalar().is_some())
                    && matches!(*args, [buffer, Type::U32] if is_bytes(buffer) && is_writable(buffer))
            }
            Op::TexelPointer => self.fits_texel_pointer(),
            Op::Image { op, status } => self.fits_image(op, status),
            Op::IsResident => self.is(&[Type::U32], Type::BOOL),

            Op::Derivative(_) => self.is_closed(1) && is_of(ty, Scalar::is_float),
            Op::Interpolate(place) => self.fits_interpolate(place),
            Op::IsHelperLane => self.is(&[], Type::BOOL),
            Op::RenderTargetSampleCount => self.is(&[], Type::U32),
            Op::RenderTargetSamplePosition => self.is(&[Type::I32], Type::vector(Scalar::F32, 2)),
            Op::Wave(wave) => self.fits_wave(wave),
            Op::GeneralBarrier => matches!(*args, [memory, Type::U32]
                if self.is_statement() && (memory == Type::U32 || matches!(types.kind(memory), TypeKind::Resource(_) | TypeKind::Node(..)))),
            Op::Discard
            | Op::Barrier(_)
            | Op::EmitVertex(_)
            | Op::RestartStrip(_)
            | Op::IgnoreHit
            | Op::AcceptHitAndEndSearch => self.is(&[], Type::VOID),
            Op::SetMeshOutputCounts => self.is(&[Type::U32; 2], Type::VOID),
            Op::DispatchMesh => matches!(*args, [Type::U32, Type::U32, Type::U32, payload]
                if self.is_statement() && matches!(self.space(payload), Some(Space::Workgroup | Space::TaskPayload))),
            Op::TraceRay => self.fits_trace_ray(),
            Op::ReportHit => matches!(*args, [Type::F32, Type::U32, attributes]
                if ty == Type::BOOL && self.space(attributes) == Some(Space::HitAttribute)),
            Op::CallShader => matches!(*args, [Type::U32, data]
                if self.is_statement() && self.space(data) == Some(Space::CallableData)),
            Op::Ray(property) => self.fits_ray(property),
            Op::RayQuery(op) => self.fits_ray_query(op),
            Op::Hit(op) => self.fits_hit(op),
            Op::Node(op) => self.fits_node(op),

            Op::ReadClock => self.is(&[Type::U32], Type::U64),
            Op::Printf(index) => self.is_statement() && (index as usize) < module.strings.len(),
            Op::Inline(index) => {
                module.inline_instructions.get(index as usize).is_some_and(|it| it.literals.len() == args.len())
            }
            Op::Declare(variable) => self.describes(variable) && args.len() == 1,
            Op::Describe { variable, .. } => {
                self.describes(variable)
                    && self.values.split_first().is_some_and(|(_, path)| path.iter().all(|index| index.is_constant()))
            }
            // Only its back end knows what it takes.
            Op::Target(_) => true,
        }
    }

    fn describes(&self, variable: u32) -> bool {
        self.is_statement() && (variable as usize) < self.module.source_variables.len()
    }

    fn reaches_part(&self, base: Type) -> bool {
        let Some((space, whole)) = self.types.as_pointer(base) else { return false };
        let index = self.module.pool.as_bits(self.values[1]);
        let part = self.types.part(whole, index.unwrap_or(0) as u32);
        (index.is_some() || self.types.as_struct(whole).is_none())
            && part != Type::VOID
            && self.types.as_pointer(self.ty) == Some((space, part))
    }

    fn is_address(&self, ty: Type) -> bool {
        ty == Type::U64 || matches!(self.types.kind(ty), TypeKind::BufferPointer(_))
    }

    fn has_same_bits(&self, from: Type) -> bool {
        let shape = |ty: Type| ty.as_vector().map(|(scalar, lanes)| (scalar.bits(), lanes));
        (is_number(from) && shape(from) == shape(self.ty)) || (self.is_address(from) && self.is_address(self.ty))
    }

    fn points_into(&self, buffer: Type) -> bool {
        let (Some(resource), Some((space, held))) = (self.types.as_resource(buffer), self.types.as_pointer(self.ty))
        else {
            return false;
        };
        let storage = if resource.kind.is_writable() { Space::Storage } else { Space::ReadOnlyStorage };
        let is_array_of = |element| space == storage && self.types.kind(held) == TypeKind::UnboundedArray(element);
        match resource.kind {
            ResourceKind::ByteAddressBuffer(_) => is_array_of(Type::U32),
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
                matches!(space, Space::Uniform | Space::Storage) && held == resource.element
            }
            kind => kind.is_structured() && is_array_of(resource.element),
        }
    }

    fn fits_atomic(&self, atomic: Atomic) -> bool {
        let (Some((&pointer, operands)), Some(scalar)) = (self.args.split_first(), self.ty.as_scalar()) else {
            return false;
        };
        let ty = self.ty;
        self.pointee(pointer) == Some(ty)
            && match atomic {
                Atomic::Add | Atomic::And | Atomic::Or | Atomic::Xor => scalar.is_integer() && operands == [ty],
                Atomic::Min | Atomic::Max => {
                    let is_of_sign = |sign: Scalar| operands == [Type::scalar(sign)];
                    scalar.is_integer() && (is_of_sign(scalar.signed()) || is_of_sign(scalar.unsigned()))
                }
                Atomic::Exchange => is_number(ty) && operands == [ty],
                Atomic::CompareExchange => is_number(ty) && operands == [ty, ty],
            }
    }
}
