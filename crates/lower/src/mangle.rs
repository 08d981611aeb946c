//! The names of functions in DXIL libraries, which follow Microsoft's C++ scheme.

use hlslc_interface::{Dimension, ResourceKind, Scalar, StreamTopology, Writability};
use hlslc_sema::tree::{FunctionId, Local, Passing, Program, Type, TypeId};
use hlslc_source::{Interner, Symbol};

use crate::lowerer::Lowerer;

/// A name or a parameter type that comes again is written as its position, for the first ten of each.
const BACK_REFERENCES: usize = 10;

impl Lowerer<'_> {
    /// The mangled name that a function has if it is called `name`.
    pub fn mangled_name(&self, id: FunctionId, name: &str) -> String {
        let function = &self.program[id];
        let mut mangler = Mangler::new(self.program, self.interner);
        mangler.text.push_str("\x01?");
        mangler.qualified_name(name, &function.qualifier);
        mangler.text.push_str(if function.has_this { "QAA" } else { "YA" });
        mangler.result(function.result);
        let parameters = &function.parameters[usize::from(function.has_this)..];
        let mut seen = Vec::new();
        for parameter in parameters {
            mangler.parameter(&self.program[parameter.local], parameter.passing != Passing::In, &mut seen);
        }
        mangler.text + if parameters.is_empty() { "XZ" } else { "@Z" }
    }
}

struct Mangler<'a> {
    program: &'a Program,
    interner: &'a Interner,
    text: String,
    names: smallvec::SmallVec<[hlslc_ir::Name; BACK_REFERENCES]>,
}

impl<'a> Mangler<'a> {
    fn new(program: &'a Program, interner: &'a Interner) -> Self {
        Mangler { program, interner, text: String::with_capacity(128), names: Default::default() }
    }

    fn name(&mut self, name: &str) {
        if let Some(position) = self.names.iter().position(|known| known == name) {
            return self.text += &position.to_string();
        }
        if self.names.len() < BACK_REFERENCES {
            self.names.push(name.into());
        }
        self.text.extend([name, "@"]);
    }

    fn qualified_name(&mut self, name: &str, qualifier: &[Symbol]) {
        self.name(name);
        qualifier.iter().rev().for_each(|&scope| self.name(self.interner.text(scope)));
        self.text.push('@');
    }

    fn result(&mut self, ty: TypeId) {
        self.text += match self.program[ty] {
            Type::Void | Type::Scalar(..) => "",
            Type::Array(..) => "$$B",
            _ => "?A",
        };
        self.ty(ty);
    }

    fn parameter(&mut self, local: &Local, is_written: bool, seen: &mut Vec<(String, bool)>) {
        let ty = local.ty;
        let mut alone = Mangler::new(self.program, self.interner);
        alone.ty(ty);
        let key = (alone.text, is_written);
        if let Some(position) = seen.iter().position(|known| *known == key) {
            return self.text += &position.to_string();
        }
        let start = self.text.len();
        match self.program[ty] {
            Type::Scalar(..) | Type::Enum(_) | Type::Vector(..) | Type::LongVector(..) | Type::Matrix(..)
                if is_written =>
            {
                self.text += "AIA";
                self.ty(ty);
            }
            Type::Array(..) if is_written => self.array(ty, "$$CA"),
            Type::Array(..) if local.is_const => self.array(ty, "$$CB"),
            _ => self.ty(ty),
        }
        if self.text.len() > start + 1 && seen.len() < BACK_REFERENCES {
            seen.push(key);
        }
    }

    fn ty(&mut self, id: TypeId) {
        match self.program[id] {
            Type::Scalar(scalar, _) | Type::Enum(scalar) => self.scalar(scalar),
            Type::Vector(scalar, length, _) => self.template("vector", |inner| inner.scalar(scalar), &[length.into()]),
            Type::Matrix(scalar, layout) => {
                self.template("matrix", |inner| inner.scalar(scalar), &[layout.rows.into(), layout.columns.into()]);
            }
            Type::Array(..) => self.array(id, ""),
            Type::Struct(id) => {
                let definition = &self.program[id];
                self.text.push(if definition.is_class { 'V' } else { 'U' });
                self.qualified_name(&self.struct_name(definition), &definition.qualifier);
            }
            Type::Resource { kind, element, .. } if self.program[element] == Type::Void => {
                self.text.push('U');
                self.qualified_name(&resource_name(kind), &[]);
            }
            Type::Resource { kind, element, samples } => {
                let samples = kind.dimension().is_some_and(Dimension::is_multisampled).then_some(samples);
                self.template(&resource_name(kind), |inner| inner.ty(element), samples.as_slice());
            }
            Type::RayQuery(flags) => self.template("RayQuery", |_| {}, &[flags.ray, flags.allows_micromaps.into()]),
            Type::LongVector(component, length) => self.template("vector", |inner| inner.ty(component), &[length]),
            Type::HitObject => self.text += "VHitObject@dx@@",
            Type::Node(object, _) if object.is_empty() => {
                self.text.push('U');
                self.qualified_name(object.name(), &[]);
            }
            Type::Node(object, record) => {
                let keyword = self.text.len();
                self.template(object.name(), |inner| inner.ty(record), &[]);
                self.text.replace_range(keyword..=keyword, "U");
            }
            Type::InputPatch(element, length) => self.template("InputPatch", |inner| inner.ty(element), &[length]),
            Type::OutputPatch(element, length) => self.template("OutputPatch", |inner| inner.ty(element), &[length]),
            Type::Stream(topology, element) => {
                let name = match topology {
                    StreamTopology::Point => "PointStream",
                    StreamTopology::Line => "LineStream",
                    StreamTopology::Triangle => "TriangleStream",
                };
                self.template(name, |inner| inner.ty(element), &[]);
            }
            // The last three never reach a DXIL library.
            Type::Void | Type::BufferPointer { .. } | Type::Spirv(_) | Type::String => self.text.push('X'),
        }
    }

    fn scalar(&mut self, scalar: Scalar) {
        self.text += match scalar {
            Scalar::Bool => "_N",
            Scalar::I16 => "F",
            Scalar::U16 => "G",
            Scalar::I32 => "H",
            Scalar::U32 => "I",
            Scalar::I64 => "_J",
            Scalar::U64 => "_K",
            Scalar::F16 => "$f16@",
            Scalar::F32 => "M",
            Scalar::F64 => "N",
            Scalar::MinI16 => "$min16i@",
            Scalar::MinU16 => "$min16ui@",
            Scalar::MinF16 => "$min16f@",
        };
    }

    fn array(&mut self, mut ty: TypeId, qualifiers: &str) {
        let mut lengths = Vec::new();
        while let Type::Array(element, length) = self.program[ty] {
            lengths.push(length.unwrap_or(0));
            ty = element;
        }
        self.text.push('Y');
        self.number(lengths.len() as u32);
        lengths.into_iter().for_each(|length| self.number(length));
        self.text += qualifiers;
        self.ty(ty);
    }

    fn struct_name(&self, definition: &hlslc_sema::tree::Struct) -> String {
        let name = self.interner.text(definition.name);
        if definition.arguments.is_empty() {
            return name.to_owned();
        }
        let mut inner = Mangler::new(self.program, self.interner);
        inner.text += "?$";
        inner.name(name);
        for &argument in &definition.arguments {
            match argument {
                hlslc_sema::tree::StructArgument::Type(ty) => inner.ty(ty),
                hlslc_sema::tree::StructArgument::Value(value) => {
                    inner.text += if value < 0 { "$0?" } else { "$0" };
                    inner.number(value.unsigned_abs() as u32);
                }
            }
        }
        inner.text
    }

    /// A class template with a type argument and then some numbers. Its arguments have back references of their own.
    fn template(&mut self, name: &str, type_argument: impl FnOnce(&mut Self), numbers: &[u32]) {
        let mut inner = Mangler::new(self.program, self.interner);
        inner.text += "?$";
        inner.name(name);
        type_argument(&mut inner);
        for &number in numbers {
            inner.text += "$0";
            inner.number(number);
        }
        self.text.push('V');
        self.qualified_name(&inner.text, &[]);
    }

    /// One to ten are a digit, less one. Other numbers are hexadecimal, with the digits `A` to `P`.
    fn number(&mut self, number: u32) {
        if (1..=10).contains(&number) {
            return self.text += &(number - 1).to_string();
        }
        let digits = format!("{number:x}");
        self.text.extend(digits.chars().map(|digit| char::from(b'A' + digit.to_digit(16).unwrap_or(0) as u8)));
        self.text.push('@');
    }
}

fn resource_name(kind: ResourceKind) -> String {
    let prefix = |writability| match writability {
        Writability::ReadOnly => "",
        Writability::ReadWrite => "RW",
        Writability::RasterizerOrdered => "RasterizerOrdered",
    };
    let image = |dimension| match dimension {
        Dimension::Buffer => "Buffer",
        Dimension::D1 => "Texture1D",
        Dimension::D1Array => "Texture1DArray",
        Dimension::D2 => "Texture2D",
        Dimension::D2Array => "Texture2DArray",
        Dimension::D2Multisampled => "Texture2DMS",
        Dimension::D2MultisampledArray => "Texture2DMSArray",
        Dimension::D3 => "Texture3D",
        Dimension::Cube => "TextureCube",
        Dimension::CubeArray => "TextureCubeArray",
    };
    let (prefix, name) = match kind {
        ResourceKind::Image(dimension, writability) => (prefix(writability), image(dimension)),
        ResourceKind::SampledImage(dimension) => ("Sampled", image(dimension)),
        ResourceKind::ByteAddressBuffer(writability) => (prefix(writability), "ByteAddressBuffer"),
        ResourceKind::StructuredBuffer(writability) => (prefix(writability), "StructuredBuffer"),
        ResourceKind::AppendBuffer => ("Append", "StructuredBuffer"),
        ResourceKind::ConsumeBuffer => ("Consume", "StructuredBuffer"),
        ResourceKind::ConstantBuffer => ("", "ConstantBuffer"),
        ResourceKind::TextureBuffer => ("", "TextureBuffer"),
        ResourceKind::Sampler => ("", "SamplerState"),
        ResourceKind::ComparisonSampler => ("", "SamplerComparisonState"),
        ResourceKind::AccelerationStructure => ("", "RaytracingAccelerationStructure"),
        ResourceKind::Feedback { array, .. } => ("Feedback", if array { "Texture2DArray" } else { "Texture2D" }),
        ResourceKind::SubpassInput { multisampled } => {
            ("", if multisampled { "SubpassInputMS" } else { "SubpassInput" })
        }
    };
    format!("{prefix}{name}")
}
