//! Programs: their variables, expressions and statements.

use crate::dialect::{DefaultOrientation, Orientation, Version};
use crate::layout::Rules;
use crate::operations::Operation;
use crate::probes::Probe;
use crate::types::{Enumeration, Leaves, Numeric, Struct, Type};

/// The threads in the one group, which are all in one wave.
pub const LANES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter,
    /// The `this` of a method.
    Object,
    /// A loop's counter, or the thread's number: never assigned by a statement.
    Counter,
    Static(Home),
    Constant(Home),
    /// Each thread has its own element, as in the next.
    GroupShared,
    Scratch,
    ConstantBuffer,
    /// The one variable of a `cbuffer`.
    Uniform,
    StructuredBuffer,
    ByteAddressBuffer,
}

/// Where a static is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Global,
    Namespace,
    Struct,
    Function,
}

impl Storage {
    pub fn is_writable(self) -> bool {
        self.is_shared() || matches!(self, Storage::Local | Storage::Parameter | Storage::Object | Storage::Static(_))
    }

    pub fn is_shared(self) -> bool {
        matches!(self, Storage::GroupShared | Storage::Scratch)
    }
}

/// One way in which a resource is handed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hop {
    Initialized,
    Assigned,
    InStruct,
    InArray,
    Returned,
    Passed,
    PassedOut,
}

/// How code comes by a buffer.
#[derive(Clone, Default)]
pub struct Route {
    /// With none, it has a register.
    pub heap_index: Option<usize>,
    pub hops: Vec<Hop>,
    pub is_coherent: bool,
}

#[derive(Clone)]
pub struct Variable {
    pub ty: Type,
    pub storage: Storage,
    /// What a global holds at the start.
    pub initial: Leaves,
    pub orientation: Option<Orientation>,
    pub route: Route,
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
    /// The operand's first leaves, or its lone one in every leaf, or the top left of a matrix.
    Cast,
    /// A cast from bit fields of these widths to their word.
    Pack(Vec<u32>),
    Unpack(Vec<u32>),
    /// From an integer, which is masked to fit.
    ToEnum,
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
    /// A `for` whose condition has `||`.
    Either,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopHint {
    None,
    Loop,
    Unroll,
    /// In DXIL it also ends the loop, unless that has the form [`LoopForm::Either`].
    UnrollAtMost(usize),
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
    /// A function's static, which has its first value already.
    DeclareStatic(usize),
    Assign(Place),
    /// One of the operations that has an assignment form.
    Compound(Place, &'static Operation),
    /// Mixes every leaf of the expression into the thread's result.
    Observe,
    /// Observes one of a probe's readings. Only at the top level of `main`.
    Read {
        probe: usize,
        reading: usize,
    },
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
        hint: LoopHint,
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

/// How a function is declared and called. It means the same in each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionForm {
    Plain,
    InNamespace,
    /// Beside functions of the same name, each of which has other numbers in one parameter.
    Overloaded,
    /// Its parameters' types are deduced from the call.
    Template,
    /// Of a template that does something else.
    Specialization,
    StaticMethod,
    /// Of the struct that is its first parameter.
    Method(usize),
}

#[derive(Clone)]
pub struct Function {
    pub form: FunctionForm,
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
    pub(crate) version: Version,
    pub(crate) orientation: DefaultOrientation,
    pub(crate) enums: Vec<Enumeration>,
    pub(crate) structs: Vec<Struct>,
    pub(crate) probes: Vec<Probe>,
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
