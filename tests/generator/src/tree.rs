//! Programs, their types and their values.

use crate::layout::Rules;
use crate::operations::Operation;

/// The threads in the one group, which are all in one wave.
pub const LANES: usize = 4;

/// The scalars of a value, in order, with a matrix's by rows. Floats only ever hold small whole numbers, so every
/// order of operations gives the same result.
pub type Leaves = Vec<i128>;

/// No float in a variable or a result is further from zero.
pub const LARGEST_FLOAT: i128 = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Signed(u32),
    Unsigned(u32),
    Float(u32),
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 32,
            Scalar::Signed(bits) | Scalar::Unsigned(bits) | Scalar::Float(bits) => bits,
        }
    }

    /// The value that `number` becomes in this type.
    pub fn wrap(self, number: i128) -> i128 {
        match self {
            Scalar::Bool => (number != 0).into(),
            Scalar::Signed(bits) => number << (128 - bits) >> (128 - bits),
            Scalar::Unsigned(bits) => number & ((1 << bits) - 1),
            Scalar::Float(_) => number.clamp(-LARGEST_FLOAT, LARGEST_FLOAT),
        }
    }
}

/// A scalar has one column and no rows, and a vector has no rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
}

impl Numeric {
    pub const UINT: Numeric = Numeric::vector(Scalar::Unsigned(32), 1);
    pub const BOOL: Numeric = Numeric::vector(Scalar::Bool, 1);

    pub const fn vector(scalar: Scalar, columns: usize) -> Numeric {
        Numeric { scalar, rows: 0, columns }
    }

    pub fn count(self) -> usize {
        self.rows.max(1) * self.columns
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    Numeric(Numeric),
    Array(Box<Type>, usize),
    Struct(usize),
}

#[derive(Clone)]
pub struct Member {
    pub ty: Type,
    pub row_major: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Local,
    /// A loop's counter, or the thread's number: never assigned by a statement.
    Counter,
    Static,
    /// Each thread has its own element, as in the next.
    GroupShared,
    Scratch,
    ConstantBuffer,
    StructuredBuffer,
    ByteAddressBuffer,
}

impl Storage {
    pub fn is_writable(self) -> bool {
        matches!(self, Storage::Local | Storage::Static | Storage::GroupShared | Storage::Scratch)
    }
}

#[derive(Clone)]
pub struct Variable {
    pub ty: Type,
    pub storage: Storage,
    /// What a global holds at the start.
    pub initial: Leaves,
}

#[derive(Clone)]
pub enum Step {
    Member(usize),
    /// A `uint`, which is taken modulo the length.
    Index(Expression, usize),
    Swizzle(Vec<usize>),
    /// The row and the column of each of a matrix's cells.
    Cells(Vec<(usize, usize)>),
}

#[derive(Clone)]
pub struct Place {
    pub variable: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Expression {
    pub ty: Type,
    pub kind: Kind,
    pub operands: Vec<Expression>,
}

#[derive(Clone)]
pub enum Kind {
    Constant(Leaves),
    Load(Place),
    /// On each component.
    Apply(&'static Operation),
    /// To another scalar type, of the same shape.
    Convert,
    /// From the operands' leaves, or all from a lone scalar.
    Construct,
    Swizzle(Vec<usize>),
    /// `mul`, with these rows, inner length and columns.
    Product([usize; 3]),
    Transpose,
    All,
    Any,
    /// `?:` under a scalar condition.
    Choose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopForm {
    For,
    While,
    DoWhile,
    Endless,
}

#[derive(Clone, Copy)]
pub enum WaveOperation {
    Sum,
    Max,
    Xor,
    PrefixSum,
    First,
}

#[derive(Clone)]
pub enum Head {
    Declare(usize),
    Assign(Place),
    /// One of the operations that has an assignment form.
    Compound(Place, &'static Operation),
    /// Mixes every leaf of the expression into the thread's result.
    Observe,
    /// Declares a variable that holds the function's result. The expressions are the arguments.
    Call {
        result: usize,
        function: usize,
    },
    /// With two blocks.
    If(&'static str),
    /// Counts from zero. It runs `count` times, or as many as its expression gives modulo `count + 1`.
    Loop {
        counter: usize,
        count: usize,
        form: LoopForm,
        attribute: &'static str,
    },
    /// The selector is taken modulo 8, and there is a block for each label. `None` is the default.
    Switch(Vec<Option<i128>>),
    Break,
    Continue,
    Return,
    /// Where the first expression holds, assigns the operation on the second. Only at the top level of `main`.
    Wave(Place, WaveOperation),
}

#[derive(Clone)]
pub struct Statement {
    pub head: Head,
    pub expressions: Vec<Expression>,
    pub blocks: Vec<Vec<Statement>>,
}

#[derive(Clone)]
pub struct Function {
    pub parameters: Vec<(usize, Passing)>,
    pub result: Type,
    /// How many of the first statements give `out` parameters their values, and so must stay.
    pub prologue: usize,
    pub body: Vec<Statement>,
    /// Returned at the end of the body.
    pub last: Expression,
}

#[derive(Clone)]
pub struct Program {
    pub(crate) rules: Rules,
    pub(crate) structs: Vec<Vec<Member>>,
    /// The first is the thread's number.
    pub(crate) variables: Vec<Variable>,
    pub(crate) functions: Vec<Function>,
    /// How many of the first statements give shared memory its values, and so must stay.
    pub(crate) prologue: usize,
    pub(crate) main: Vec<Statement>,
}

impl Program {
    /// Whether its buffers are laid out by rules that both targets have.
    pub fn suits_direct3d(&self) -> bool {
        self.rules == Rules::Direct3d
    }

    /// The scalar type of each leaf.
    pub(crate) fn scalars(&self, ty: &Type) -> Vec<Scalar> {
        match ty {
            Type::Numeric(numeric) => vec![numeric.scalar; numeric.count()],
            Type::Array(element, length) => self.scalars(element).repeat(*length),
            Type::Struct(id) => self.structs[*id].iter().flat_map(|member| self.scalars(&member.ty)).collect(),
        }
    }

    pub(crate) fn after_step(&self, ty: &Type, step: &Step) -> Type {
        let vector = |numeric: &Numeric, length| Type::Numeric(Numeric::vector(numeric.scalar, length));
        match (ty, step) {
            (Type::Struct(id), Step::Member(index)) => self.structs[*id][*index].ty.clone(),
            (Type::Array(element, _), _) => (**element).clone(),
            (Type::Numeric(numeric), Step::Swizzle(picks)) => vector(numeric, picks.len()),
            (Type::Numeric(numeric), Step::Cells(cells)) => vector(numeric, cells.len()),
            (Type::Numeric(numeric), _) => vector(numeric, if numeric.rows > 0 { numeric.columns } else { 1 }),
            (Type::Struct(_), _) => unreachable!("a struct has only members"),
        }
    }
}

impl Expression {
    /// Itself and every expression within it, those in indices too.
    pub fn nodes(&self) -> Vec<&Expression> {
        let steps = if let Kind::Load(place) = &self.kind { &place.steps[..] } else { &[] };
        let indices = steps.iter().filter_map(|step| if let Step::Index(index, _) = step { Some(index) } else { None });
        std::iter::once(self).chain(self.operands.iter().chain(indices).flat_map(Expression::nodes)).collect()
    }

    pub fn numeric(&self) -> Numeric {
        let Type::Numeric(numeric) = self.ty else { unreachable!("the generator made an aggregate an operand") };
        numeric
    }
}
