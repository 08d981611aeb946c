//! Variables, tables, and memory that others can see.

use hlslc_interface::Scalar;
use hlslc_ir::Barrier;

use super::*;

#[test]
fn a_copy_of_a_constant_buffer_is_read_in_place() {
    let mut module = module();
    let array = module.pool.types.array(Type::F32, 4096);
    let whole = module.pool.types.tuple(&[Type::U32, array]);
    let buffer = global(&mut module, Space::Uniform, whole);
    let text = optimized(module, |b| {
        let (index, copy, contents) = (input(b, Type::U32), b.variable(whole), b.load(buffer));
        b.store(copy, contents);
        let member = b.access_at(copy, 1);
        let element = b.access(member, index);
        let value = b.load(element);
        output(b, value);
    });
    assert_eq!(text, "input; Access @0, 1; Access %1, %0; Load %2; output %3");
}

#[test]
fn an_array_of_constants_becomes_a_table() {
    let text = optimized(module(), |b| {
        let ty = b.pool.types.array(Type::U32, 3);
        let (index, array, length) = (input(b, Type::U32), b.variable(ty), b.pool.u32(3));
        count_to(b, LoopHint::Unroll, length, |b, counter| {
            let element = b.access(array, counter);
            b.store(element, counter);
        });
        let element = b.access(array, index);
        let value = b.load(element);
        output(b, value);
    });
    assert_eq!(text, "input; Access @0, %0; Load %1; output %2");
}

/// Stores to `space`, does something, and prints what it loads from the same place.
fn store_then_load(space: Space, between: impl FnOnce(&mut Builder, Value)) -> String {
    let mut module = module();
    let [first, second] = [(); 2].map(|()| global(&mut module, space, Type::BOOL));
    optimized(module, |b| {
        b.store(first, Value::TRUE);
        between(b, second);
        let value = b.load(first);
        output(b, value);
    })
}

#[test]
fn shared_memory_is_forwarded_up_to_a_barrier() {
    let barrier = Op::Barrier(Barrier { device_memory: false, group_memory: true, sync: true });
    assert!(store_then_load(Space::Workgroup, |b, other| b.store(other, Value::FALSE)).ends_with("output true"));
    assert!(store_then_load(Space::Workgroup, |b, _| _ = b.emit_void(barrier, &[])).contains("Load @0"));
}

#[test]
fn writable_buffers_may_alias() {
    assert!(store_then_load(Space::Storage, |b, other| b.store(other, Value::FALSE)).contains("Load @0"));
}

#[test]
fn an_entry_point_keeps_its_statics_in_values() {
    assert_eq!(store_then_load(Space::Private, |b, other| b.store(other, Value::FALSE)), "output true");
}

#[test]
fn a_component_that_is_never_read_keeps_nothing_alive() {
    let mut module = module();
    let unused = global(&mut module, Space::Uniform, Type::F32);
    let text = optimized_with(module, Options::new(VECTOR), |b| {
        let (x, factor) = (input(b, Type::F32), input(b, Type::vector(Scalar::F32, 2)));
        let y = b.load(unused);
        let pair = b.vector(&[x, y]);
        let product = b.binary(Binary::Multiply, pair, factor);
        let first = b.extract(product, 0);
        output(b, first);
    });
    assert!(!text.contains("Load"), "{text}");
}

#[test]
fn an_array_is_stored_before_the_loops_that_only_read_it() {
    // The array's second element is made inside this many of the two loops.
    for depth in 0..=2 {
        let text = optimized(module(), |b| {
            let (limit, ty) = (input(b, Type::U32), b.pool.types.array(Type::U32, 8));
            let mut parts = [(); 8].map(|()| input(b, Type::U32));
            count_to(b, LoopHint::Keep, limit, |b, outer| {
                count_to(b, LoopHint::Keep, limit, |b, inner| {
                    parts[1] = [limit, outer, inner][depth];
                    let array = b.construct(ty, &parts);
                    let element = b.emit(Op::ExtractDynamic, Type::U32, &[array, inner]);
                    output(b, element);
                });
            });
        });
        let (before, _) = text.split_once("Store").unwrap();
        assert_eq!(before.matches("Loop").count(), depth, "{text}");
    }
}

#[test]
fn a_large_array_that_a_loop_changes_stays_in_memory_for_spirv() {
    let stores_in_loop = |target, length| {
        let text = optimized_with(module(), Options::new(target), |b| {
            let (limit, ty) = (input(b, Type::U32), b.pool.types.array(Type::U32, length));
            let array = b.variable(ty);
            let first = b.access_at(array, 0);
            count_to(b, LoopHint::Keep, limit, |b, counter| b.store(first, counter));
            let any = b.access(array, limit);
            let element = b.load(any);
            output(b, element);
        });
        text.split_once("Repeat").unwrap().0.contains("Store")
    };
    assert!(stores_in_loop(VECTOR, 33));
    assert!(!stores_in_loop(VECTOR, 32));
    assert!(!stores_in_loop(SCALAR, 33));
}

#[test]
fn a_large_array_is_zeroed_by_a_loop_unless_one_store_can_do_it() {
    let zeroing = |target| {
        let text = optimized_with(module(), Options::new(target), |b| {
            let (index, ty) = (input(b, Type::U32), b.pool.types.array(Type::U32, 50_000));
            let array = b.variable(ty);
            let (first, any) = (b.access_at(array, 0), b.access(array, index));
            b.store(first, index);
            let element = b.load(any);
            output(b, element);
        });
        (text.matches("Loop").count(), text.matches("Store").count())
    };
    assert_eq!(zeroing(SCALAR), (1, 2));
    assert_eq!(zeroing(VECTOR), (0, 2));
}
