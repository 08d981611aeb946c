//! Functions, instructions and values.

use hlslc_interface::MatrixLayout;
use hlslc_source::Span;
use smallvec::SmallVec;

use crate::{Effect, ImageOp, Name, Op, Pool, Records, Type};

/// An instruction of the current function, or one of the pool's constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

const CONSTANT_BIT: u32 = 1 << 31;

impl Value {
    /// An absent operand: the undefined constant of type void.
    pub const NONE: Value = Value::constant(0);
    pub const FALSE: Value = Value::constant(1);
    pub const TRUE: Value = Value::constant(2);

    pub(crate) const fn constant(index: usize) -> Value {
        Value(index as u32 | CONSTANT_BIT)
    }

    /// The instruction at this position.
    pub const fn at(index: usize) -> Value {
        Value(index as u32)
    }

    pub const fn from_bool(value: bool) -> Value {
        if value { Value::TRUE } else { Value::FALSE }
    }

    pub fn is_constant(self) -> bool {
        self.0 & CONSTANT_BIT != 0
    }

    /// The position among the instructions, or among the constants.
    pub fn index(self) -> usize {
        (self.0 & !CONSTANT_BIT) as usize
    }

    /// The position of an instruction. A constant's is past the end of any table of instructions, so that one check
    /// of the bounds also tells the two apart.
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0 as usize
    }

    /// What it has become in a copy of its function, given that for each instruction.
    #[inline(always)]
    pub fn mapped(self, copies: &[Value]) -> Value {
        debug_assert!(self.is_constant() || self.index() < copies.len());
        // Whether an operand is a constant cannot be guessed, so a constant loads the last copy instead of taking a branch.
        let copy = copies.get(self.slot().min(copies.len().wrapping_sub(1))).copied().unwrap_or(self);
        std::hint::select_unpredictable(self.is_constant(), self, copy)
    }

    /// Itself, unless it is [`Value::NONE`].
    pub fn present(self) -> Option<Value> {
        (self != Value::NONE).then_some(self)
    }
}

/// Nearly every instruction has at most this many operands, and holds them itself. So copying one takes no loop.
const SHORT: usize = 3;

#[derive(Clone, Copy, Debug, Hash)]
pub struct Inst {
    pub op: Op,
    /// Void if it has no result.
    pub ty: Type,
    pub span: Span,
    /// It feeds something `precise`, and must be computed exactly as written.
    pub precise: bool,
    /// How many operands it has, or more than [`SHORT`] if they are in [`Function::long_lists`].
    count: u8,
    /// The operands and then [`Value::NONE`], or else where their list starts and ends.
    short: [Value; SHORT],
}

impl Inst {
    /// If it has few enough, its operands padded with [`Value::NONE`], and how many they are.
    #[inline(always)]
    pub fn short_args(&self) -> Option<([Value; SHORT], usize)> {
        (usize::from(self.count) <= SHORT).then_some((self.short, self.count.into()))
    }

    /// The same without operands.
    pub fn bare(self) -> Inst {
        Inst { count: 0, short: [Value::NONE; SHORT], ..self }
    }

    #[inline(always)]
    fn long_list(&self) -> std::ops::Range<usize> {
        self.short[0].slot()..self.short[1].slot()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Linkage {
    /// Inlined into its callers, and then dropped.
    #[default]
    Internal,
    /// `[noinline]`: calls to it stay. Never given to a function that takes or returns a resource.
    NoInline,
    /// The function of an entry point, or a patch-constant function. It has no parameters and no result.
    Entry,
    /// Visible outside a library. Calls from inside are inlined, unless `no_inline`.
    Export { no_inline: bool },
    /// Declared in a library and defined elsewhere. It has no instructions.
    Import,
}

#[derive(Clone, Debug, Hash)]
pub struct Function {
    pub name: Name,
    /// The name in a DXIL library, as Microsoft's C++ compiler would write it. Empty unless it is needed.
    pub mangled_name: String,
    pub linkage: Linkage,
    /// `out` and `inout` parameters and `this` are pointers.
    pub parameters: SmallVec<[Type; 4]>,
    pub result: Type,
    /// For the result and then each parameter, how it was declared if it is a matrix or an array of them. Empty outside
    /// libraries, where no other code calls the function.
    pub matrices: Vec<Option<MatrixLayout>>,
    pub span: Span,
    /// Starts with one `Parameter` for each parameter, in order, even if unused.
    pub insts: Vec<Inst>,
    /// The operands that do not fit in their instructions.
    pub long_lists: Vec<Value>,
    pub records: Records,
}

impl Default for Function {
    fn default() -> Function {
        Function::new("", Span::NONE)
    }
}

impl Function {
    /// An internal function with no parameters, result or instructions.
    pub fn new(name: impl Into<Name>, span: Span) -> Function {
        Function {
            name: name.into(),
            mangled_name: String::new(),
            linkage: Linkage::Internal,
            parameters: SmallVec::new(),
            result: Type::VOID,
            matrices: Vec::new(),
            span,
            insts: Vec::new(),
            long_lists: Vec::new(),
            records: Records::default(),
        }
    }

    /// The same function without its instructions, and with room for a few more than it has.
    pub fn without_body(&self) -> Function {
        let room = |count: usize| count + count / 8 + 16;
        Function {
            name: self.name.clone(),
            mangled_name: self.mangled_name.clone(),
            parameters: SmallVec::from_slice(&self.parameters),
            matrices: self.matrices.clone(),
            insts: Vec::with_capacity(room(self.insts.len())),
            long_lists: Vec::with_capacity(self.long_lists.len() + self.long_lists.len() / 8),
            records: Records::default(),
            ..*self
        }
    }

    pub fn drop_body(&mut self) {
        (self.insts, self.long_lists, self.records) = Default::default();
    }

    /// Appends an instruction.
    #[inline(always)]
    pub fn push(&mut self, op: Op, ty: Type, args: &[Value], span: Span, precise: bool) -> Value {
        let short = match args.len() {
            ..=SHORT => std::array::from_fn(|index| args.get(index).copied().unwrap_or(Value::NONE)),
            _ => self.add_long_list(args.iter().copied()),
        };
        self.insts.push(Inst { op, ty, span, precise, count: args.len().min(SHORT + 1) as u8, short });
        Value::at(self.insts.len() - 1)
    }

    /// Appends an instruction of `source`. `copies` has what each of its values has become.
    #[inline(always)]
    pub fn push_copy(&mut self, source: &Function, inst: &Inst, copies: &[Value]) -> Value {
        self.push_mapped(source, inst, |arg| arg.mapped(copies))
    }

    /// Appends an instruction of `source` with other operands. `map` may be given [`Value::NONE`], and must keep it.
    #[inline(always)]
    pub fn push_mapped(&mut self, source: &Function, inst: &Inst, mut map: impl FnMut(Value) -> Value) -> Value {
        let short = match inst.short_args() {
            Some(([first, second, third], _)) => [map(first), map(second), map(third)],
            None => self.add_long_list(source.args_of(inst).iter().map(|&arg| map(arg))),
        };
        self.insts.push(Inst { short, ..*inst });
        Value::at(self.insts.len() - 1)
    }

    #[inline(never)]
    fn add_long_list(&mut self, args: impl Iterator<Item = Value>) -> [Value; SHORT] {
        let start = self.long_lists.len();
        self.long_lists.extend(args);
        [Value::at(start), Value::at(self.long_lists.len()), Value::NONE]
    }

    /// The operands of every instruction, in order.
    pub fn all_args(&self) -> impl Iterator<Item = Value> {
        self.insts.iter().flat_map(|inst| self.args_of(inst)).copied()
    }

    /// Replaces every operand. `map` may be given [`Value::NONE`], and must keep it.
    #[inline]
    pub fn map_args(&mut self, mut map: impl FnMut(Value) -> Value) {
        for inst in &mut self.insts {
            match inst.short_args() {
                Some(([first, second, third], _)) => inst.short = [map(first), map(second), map(third)],
                None => self.long_lists[inst.long_list()].iter_mut().for_each(|arg| *arg = map(*arg)),
            }
        }
    }

    /// Gives `visit` each operand of an instruction, and perhaps [`Value::NONE`] too.
    #[inline(always)]
    pub fn visit_args(&self, inst: &Inst, mut visit: impl FnMut(Value)) {
        match inst.short_args() {
            Some((short, _)) => short.into_iter().for_each(&mut visit),
            None => self.args_of(inst).iter().copied().for_each(visit),
        }
    }

    /// Every instruction, in order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + use<> {
        (0..self.insts.len()).map(Value::at)
    }

    /// The instruction of a value that must not be a constant.
    #[inline]
    pub fn inst(&self, value: Value) -> &Inst {
        &self.insts[value.slot()]
    }

    /// The operands of a value that must not be a constant.
    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        self.args_of(self.inst(value))
    }

    /// This cannot panic, so it costs nothing where the caller turns out not to look.
    #[inline(always)]
    pub fn args_of<'a>(&'a self, inst: &'a Inst) -> &'a [Value] {
        inst.short.get(..inst.count.into()).or_else(|| self.long_lists.get(inst.long_list())).unwrap_or_default()
    }

    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = &mut self.insts[value.slot()];
        match inst.short_args() {
            Some((_, count)) => &mut inst.short[..count],
            None => &mut self.long_lists[inst.long_list()],
        }
    }

    /// The operation and operands that make a value; `None` for a constant.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        debug_assert!(value.is_constant() || value.index() < self.insts.len());
        self.insts.get(value.slot()).map(|inst| (inst.op, self.args_of(inst)))
    }

    #[inline]
    pub fn type_of(&self, pool: &Pool, value: Value) -> Type {
        self.insts.get(value.slot()).map_or_else(|| pool.constant_type(value), |inst| inst.ty)
    }

    /// The pointer that a chain of `Access` starts from.
    #[inline]
    pub fn pointer_root(&self, mut pointer: Value) -> Value {
        while let Some((Op::Access, args)) = self.definition(pointer) {
            pointer = args[0];
        }
        pointer
    }

    /// The effect of an operation on these operands: a read of what cannot change is a constant read.
    pub fn effect(&self, pool: &Pool, op: Op, args: &[Value]) -> Effect {
        let source = || self.type_of(pool, args[0]);
        let is_constant = match op {
            Op::Load | Op::LoadWithStatus => {
                pool.types.as_pointer(source()).is_some_and(|(space, _)| space.is_constant())
            }
            Op::RawLoad { .. } | Op::Image { op: ImageOp::Load, .. } => {
                pool.types.as_resource(source()).is_some_and(|resource| !resource.kind.is_writable())
            }
            _ => false,
        };
        if is_constant { Effect::ConstantRead } else { op.effect() }
    }

    /// For each instruction that starts a region (`Block`, `Loop`, `If`, `Else`, `Switch`, `Case`), the position of
    /// the `Else`, `Case` or `End` that follows that region. For an `End`, the position of its construct.
    pub fn brackets(&self) -> Vec<u32> {
        let mut partner = vec![0; self.insts.len()];
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (at, inst) in self.insts.iter().enumerate() {
            if inst.op.opens_construct() {
                open.push((at, at));
            } else if let (Op::Else | Op::Case { .. } | Op::End, Some((construct, region))) = (inst.op, open.last_mut())
            {
                partner[*region] = at as u32;
                *region = at;
                if matches!(inst.op, Op::End) {
                    partner[at] = *construct as u32;
                    open.pop();
                }
            }
        }
        partner
    }

    /// The `Phi`s that follow an `End`, a `Loop` or a `Case`.
    #[inline]
    pub fn phis_after(&self, marker: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + use<> {
        let first = marker.index() + 1;
        let count = self.insts[first..].iter().take_while(|inst| matches!(inst.op, Op::Phi)).count();
        (first..first + count).map(Value::at)
    }
}
