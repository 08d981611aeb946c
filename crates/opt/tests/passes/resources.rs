//! Handles, sample offsets, access checks and interpolation.

use hlslc_interface::{Dimension, ImageAccess, ResourceKind, Scalar, Writability};
use hlslc_ir::{ImageOp, ImageOperands, Interpolate, ResourceType, TypeKind};
use hlslc_opt::{Handle, Handles, Usage, global_usage};

use super::*;

fn image_type(module: &mut Module) -> Type {
    let kind = ResourceKind::Image(Dimension::D1, Writability::ReadWrite);
    module.pool.types.intern(TypeKind::Resource(ResourceType { kind, element: Type::U32 }))
}

fn write_texel(b: &mut Builder, image: Value) {
    let zero = b.pool.u32(0);
    let operands = ImageOperands { coordinate: zero, value: zero, ..ImageOperands::new(image) };
    b.emit_void(Op::Image { op: ImageOp::Store, status: false }, &operands.to_args());
}

fn print_texel(b: &mut Builder, image: Value, offset: Value) {
    let (coordinate, offset) = (b.pool.u32(0), b.bitcast(offset, Scalar::I32));
    let operands = ImageOperands { coordinate, offset, ..ImageOperands::new(image) };
    let load = Op::Image { op: ImageOp::Load, status: false };
    let texel = b.emit(load, Type::vector(Scalar::U32, 4), &operands.to_args());
    output(b, texel);
}

/// Writes to `first`, or on some condition to `second`.
fn write_to_either(b: &mut Builder, first: Value, second: Value) {
    let (condition, handle) = (input(b, Type::BOOL), b.load(first));
    let variable = b.variable(b.type_of(handle));
    b.store(variable, handle);
    b.if_then(condition, |b| {
        let handle = b.load(second);
        b.store(variable, handle);
    });
    let handle = b.load(variable);
    b.span = hlslc_source::Span::at(9);
    write_texel(b, handle);
}

#[test]
fn a_choice_within_one_array_is_a_choice_of_index() {
    let mut module = module();
    let image = image_type(&mut module);
    let array = module.pool.types.array(image, 8);
    let images = global(&mut module, Space::Resource, array);
    let text = optimized(module, |b| {
        let [first, second] = [2, 5].map(|index| b.access_at(images, index));
        write_to_either(b, first, second);
    });
    assert!(text.starts_with("input; Select %0, 5, 2; Access @0, %1; Load %2; Image"), "{text}");
}

#[test]
fn a_choice_between_two_bindings_is_an_error_at_the_use() {
    let mut module = module();
    let image = image_type(&mut module);
    let [first, second] = [(); 2].map(|()| global(&mut module, Space::Resource, image));
    let text = optimized(module, |b| write_to_either(b, first, second));
    assert!(text.starts_with("error at 9: local resource is not guaranteed"), "{text}");
}

#[test]
fn loops_unroll_for_handles_and_offsets_at_any_level() {
    let mut module = module();
    let image = image_type(&mut module);
    let bindings = [(); 2].map(|()| global(&mut module, Space::Resource, image));
    let options = Options { full: false, ..Options::new(VECTOR) };
    let text = optimized_with(module, options, |b| {
        let (handles, two) = (bindings.map(|binding| b.load(binding)), b.pool.u32(2));
        let ty = b.pool.types.array(image, 2);
        let array = b.construct(ty, &handles);
        count_to(b, LoopHint::None, two, |b, index| {
            let handle = b.emit(Op::ExtractDynamic, image, &[array, index]);
            write_texel(b, handle);
        });
        count_to(b, LoopHint::Keep, two, |b, offset| print_texel(b, handles[0], offset));
    });
    let text =
        text.replace("Image { op: Store, status: false }", "write").replace(", _, 0, _, _, _, _, _, _, _, _, 0", "");
    let text = text.replace("Image { op: Load, status: false }", "read");
    assert_eq!(
        text,
        "Load @0; Load @1; write %0; write %1; read %0, _, 0, int 0; output %4; read %0, _, 0, int 1; output %6"
    );
}

#[test]
fn a_store_to_a_read_only_image_is_an_error() {
    let mut module = module();
    let image = image_type(&mut module);
    let binding = global(&mut module, Space::Resource, image);
    let GlobalKind::Resource(resource) = &mut module.globals[0].kind else { unreachable!() };
    resource.binding.access = Some(ImageAccess::ReadOnly);
    let text = optimized(module, |b| write_to_either(b, binding, binding));
    assert_eq!(text, "error at 9: cannot write to 'g', which is declared \"readonly\"");
}

#[test]
fn an_index_computed_from_a_non_uniform_one_is_non_uniform() {
    let mut module = module();
    let image = image_type(&mut module);
    let array = module.pool.types.array(image, 8);
    let images = global(&mut module, Space::Resource, array);
    let mut handle = Value::NONE;
    let entry = function(&mut module, Linkage::Entry, |b| {
        let index = input(b, Type::U32);
        let index = b.emit_like(Op::NonUniform, &[index]);
        let index = b.binary_with(Binary::Add, index, 1.0);
        let element = b.access(images, index);
        handle = b.load(element);
        write_texel(b, handle);
    });
    let handles = Handles::new(&module, module.function(entry));
    assert!(matches!(handles.resolve(handle, Span::NONE), Ok(Handle::Bound { .. })) && handles.is_non_uniform(handle));
    assert_eq!(global_usage(&module, &[entry]), [Usage { used: true, written: true, ..Usage::default() }]);
}

#[test]
fn interpolation_moves_to_the_input() {
    let text = |space: Space| {
        let mut module = module();
        let source = global(&mut module, space, Type::vector(Scalar::F32, 4));
        optimized(module, |b| {
            let whole = b.load(source);
            let part = b.extract(whole, 2);
            let moved = b.emit_like(Op::Interpolate(Interpolate::Centroid), &[part]);
            output(b, moved);
        })
    };
    assert_eq!(text(Space::Input), "Load @0; Interpolate(Centroid) %0; Extract(2) %1; output %2");
    assert!(text(Space::Uniform).contains("values taken directly from inputs"));
}
