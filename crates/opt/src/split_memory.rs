//! Splits loads and stores of composites, for back ends that cannot move them whole.

use hlslc_ir::{Builder, Module, Op, Space, Type, TypeKind, Types, Value, rewrite};

/// The largest thing that one `Load` or `Store` may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Granularity {
    Whole,
    /// Structs and arrays are split.
    Matrices,
    /// Matrices are split into rows too.
    Vectors,
    Scalars,
}

impl Granularity {
    /// How many parts a `ty` is split into, if it is split.
    fn parts(self, types: &Types, ty: Type) -> Option<u32> {
        let is_split = match types.kind(ty) {
            TypeKind::Vector(..) => self == Granularity::Scalars,
            TypeKind::Matrix { .. } => matches!(self, Granularity::Vectors | Granularity::Scalars),
            _ => self != Granularity::Whole,
        };
        types.part_count(ty).filter(|_| is_split)
    }
}

/// Splits loads and stores into an `Access` and a `Load` or `Store` for each part.
pub fn split_memory(module: &mut Module, granularity: impl Fn(Space) -> Granularity) {
    for function in &mut module.functions {
        let pool = &module.pool;
        let is_split = |value| match function.definition(value) {
            Some((Op::Load | Op::Store, args)) => (pool.types.as_pointer(function.type_of(pool, args[0])))
                .is_some_and(|(space, ty)| granularity(space).parts(&pool.types, ty).is_some()),
            _ => false,
        };
        if !function.values().any(is_split) {
            continue;
        }
        rewrite(function, &mut module.pool, |out, inst, args| match inst.op {
            Op::Load => Some(load(out, args[0], granularity(out.pointer_type(args[0]).0))),
            Op::Store => {
                store(out, args[0], args[1], granularity(out.pointer_type(args[0]).0));
                Some(Value::NONE)
            }
            _ => None,
        });
    }
}

fn load(out: &mut Builder, pointer: Value, granularity: Granularity) -> Value {
    let ty = out.pointer_type(pointer).1;
    let Some(count) = granularity.parts(&out.pool.types, ty) else { return out.load(pointer) };
    let load_part = |index| {
        let part = out.access_at(pointer, index);
        load(out, part, granularity)
    };
    let parts: Vec<Value> = (0..count).map(load_part).collect();
    out.construct(ty, &parts)
}

fn store(out: &mut Builder, pointer: Value, value: Value, granularity: Granularity) {
    let Some(count) = granularity.parts(&out.pool.types, out.type_of(value)) else { return out.store(pointer, value) };
    for index in 0..count {
        let (target, part) = (out.access_at(pointer, index), out.extract(value, index));
        store(out, target, part, granularity);
    }
}
