//! The untyped tree. Nodes are plain values in pools, reached by indexing the [`Ast`] with an [`Id`] or a [`List`].

use crate::pool::{Holds, Id, List};
use hlslc_source::{Diagnostic, Span, Symbol};
use std::ops::{BitAnd, BitOr, Index};

macro_rules! pools {
    ($($field:ident: $node:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub struct Ast {
            pub declarations: Vec<Declaration>,
            /// Syntax errors in source order. An `Error` node marks where each belongs among sema's own.
            pub errors: Vec<Diagnostic>,
            pub marks: crate::Marks,
            /// In the order in which they end.
            pub scopes: Vec<hlslc_source::Scope>,
            $($field: Vec<$node>,)*
        }

        impl Ast {
            pub(crate) fn extent(&self) -> Extent {
                let (declarations, scopes) = (self.declarations.len(), self.scopes.len());
                Extent { declarations, scopes, marks: self.marks.extent(), $($field: self.$field.len(),)* }
            }

            /// Drops all that came since it had this extent and no error. The parser only ever adds.
            pub(crate) fn truncate(&mut self, extent: &Extent) {
                self.declarations.truncate(extent.declarations);
                self.errors.clear();
                self.marks.truncate(extent.marks);
                self.scopes.truncate(extent.scopes);
                $(self.$field.truncate(extent.$field);)*
            }

            pub(crate) fn bytes(&self) -> usize {
                size_of_val(&*self.declarations) + size_of_val(&*self.scopes) $(+ self.$field.capacity() * size_of::<$node>())*
            }
        }

        /// How long each of a tree's lists is.
        #[derive(Clone)]
        pub(crate) struct Extent {
            pub declarations: usize,
            scopes: usize,
            marks: [usize; 3],
            $($field: usize,)*
        }
        $(
            impl Holds<$node> for Ast {
                fn pool(&mut self) -> &mut Vec<$node> {
                    &mut self.$field
                }
            }

            impl Index<Id<$node>> for Ast {
                type Output = $node;

                #[inline]
                fn index(&self, id: Id<$node>) -> &$node {
                    &self.$field[id.index()]
                }
            }

            impl Index<List<$node>> for Ast {
                type Output = [$node];

                #[inline]
                fn index(&self, list: List<$node>) -> &[$node] {
                    &self.$field[list.range()]
                }
            }
        )*
    };
}

pools! {
    annotations: Annotation,
    attributes: Attribute,
    buffers: Buffer,
    declarators: Declarator,
    enumerators: Enumerator,
    enums: Enum,
    expressions: Expression,
    functions: Function,
    loops: Loop,
    members: Declaration,
    names: Name,
    parameters: Parameter,
    segments: Segment,
    specifiers: Specifiers,
    statements: Statement,
    structs: Struct,
    template_parameters: TemplateParameter,
    type_names: TypeName,
}

impl Ast {
    /// The largest pools start at about the size that real code needs, so that they are not copied as they grow.
    pub(crate) fn with_room_for(tokens: usize) -> Ast {
        Ast {
            expressions: Vec::with_capacity(tokens / 2),
            statements: Vec::with_capacity(tokens / 12),
            parameters: Vec::with_capacity(tokens / 40),
            declarators: Vec::with_capacity(tokens / 20),
            specifiers: Vec::with_capacity(tokens / 20),
            functions: Vec::with_capacity(tokens / 64),
            ..Ast::default()
        }
    }

    /// The expressions directly inside one, apart from those in its types and template arguments.
    pub fn operands(&self, expression: &Expression) -> impl Iterator<Item = &Expression> + use<'_> {
        use ExpressionKind::*;
        let (single, list) = match expression.kind {
            Unary(_, only) | Cast(_, only) | Member(only, _) | MemberPath(only, _) | SizeOf(only) => {
                ([Some(only), None, None], List::EMPTY)
            }
            Binary(_, left, right) | Assign(_, left, right) | Comma(left, right) | Index(left, right) => {
                ([Some(left), Some(right), None], List::EMPTY)
            }
            Conditional(condition, then, otherwise) => ([condition, then, otherwise].map(Some), List::EMPTY),
            Call(callee, arguments) => ([Some(callee), None, None], arguments),
            InitializerList(items) => ([None; 3], items),
            _ => ([None; 3], List::EMPTY),
        };
        single.into_iter().flatten().map(|id| &self[id]).chain(&self[list])
    }

    /// Every expression, in no useful order.
    pub fn all_expressions(&self) -> &[Expression] {
        &self.expressions
    }

    pub fn expression_count(&self) -> usize {
        self.expressions.len()
    }

    pub fn statement_count(&self) -> usize {
        self.statements.len()
    }

    pub fn function_count(&self) -> usize {
        self.functions.len()
    }

    pub fn variable_count(&self) -> usize {
        self.declarators.len() + self.parameters.len()
    }
}

/// An identifier. Its symbol is empty where the source leaves the name out.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// One step of `a::b<c>::d`. A path that starts with `::` starts with an empty name.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub name: Name,
    /// Types among them may appear as names, paths and subscripts.
    pub arguments: Option<List<Expression>>,
}

pub type Path = List<Segment>;

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    /// The operator, if there is one.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind {
    Bool(bool),
    Integer {
        value: u64,
        unsigned: bool,
        longs: u8,
        decimal: bool,
    },
    Float(f64, FloatSuffix),
    Character(u8),
    /// With escapes decoded and neighbours joined.
    String(Symbol),
    This,
    Name(Symbol),
    Path(Path),
    /// What can only be a type, such as `unsigned int` or `const T`.
    Type(Id<TypeName>),
    Unary(UnaryOperator, Id<Expression>),
    Binary(BinaryOperator, Id<Expression>, Id<Expression>),
    Assign(Option<BinaryOperator>, Id<Expression>, Id<Expression>),
    Conditional(Id<Expression>, Id<Expression>, Id<Expression>),
    Comma(Id<Expression>, Id<Expression>),
    Cast(Id<TypeName>, Id<Expression>),
    /// A call or, when the callee names a type, a constructor.
    Call(Id<Expression>, List<Expression>),
    Index(Id<Expression>, Id<Expression>),
    Member(Id<Expression>, Symbol),
    /// A member with template arguments or a qualifier.
    MemberPath(Id<Expression>, Path),
    SizeOf(Id<Expression>),
    InitializerList(List<Expression>),
    /// The size in `[]`.
    Omitted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
    /// `f16`, `f32` or `f64`.
    Bits(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Negate,
    Not,
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOperator {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::Not => "!",
            Self::Complement => "~",
            Self::PreIncrement | Self::PostIncrement => "++",
            Self::PreDecrement | Self::PostDecrement => "--",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    LogicalAnd,
    LogicalOr,
}

impl BinaryOperator {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::Less => "<",
            Self::Greater => ">",
            Self::LessEqual => "<=",
            Self::GreaterEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::LogicalAnd => "&&",
            Self::LogicalOr => "||",
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual | Self::Equal | Self::NotEqual)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::LogicalAnd | Self::LogicalOr)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitOr | Self::BitXor)
    }
}

/// The keywords that may stand around a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(u64);

macro_rules! modifiers {
    ($($name:ident $bit:literal $text:literal,)*) => {
        impl Modifiers {
            $(pub const $name: Modifiers = Modifiers(1 << $bit);)*

            pub(crate) fn from_spelling(text: &str) -> Option<Modifiers> {
                match text {
                    $($text => Some(Self::$name),)*
                    "inout" => Some(Self::IN | Self::OUT),
                    _ => None,
                }
            }

            /// The keyword of the first modifier in the set.
            pub fn spelling(self) -> &'static str {
                match self.0.trailing_zeros() {
                    $($bit => $text,)*
                    _ => "",
                }
            }
        }
    };
}

modifiers! {
    CONST 0 "const",
    STATIC 1 "static",
    EXTERN 2 "extern",
    UNIFORM 3 "uniform",
    GROUPSHARED 4 "groupshared",
    SHARED 5 "shared",
    VOLATILE 6 "volatile",
    PRECISE 7 "precise",
    INLINE 8 "inline",
    EXPORT 9 "export",
    TYPEDEF 10 "typedef",
    IN 11 "in",
    OUT 12 "out",
    ROW_MAJOR 13 "row_major",
    COLUMN_MAJOR 14 "column_major",
    UNORM 15 "unorm",
    SNORM 16 "snorm",
    GLOBALLY_COHERENT 17 "globallycoherent",
    REORDER_COHERENT 18 "reordercoherent",
    LINEAR 19 "linear",
    CENTROID 20 "centroid",
    NO_INTERPOLATION 21 "nointerpolation",
    NO_PERSPECTIVE 22 "noperspective",
    SAMPLE 23 "sample",
    CENTER 24 "center",
    POINT 25 "point",
    LINE 26 "line",
    TRIANGLE 27 "triangle",
    LINE_ADJACENT 28 "lineadj",
    TRIANGLE_ADJACENT 29 "triangleadj",
    INDICES 30 "indices",
    VERTICES 31 "vertices",
    PRIMITIVES 32 "primitives",
    PAYLOAD 33 "payload",
    UNSIGNED 34 "unsigned",
    // No keyword: it comes only from `decltype` of a place, and only templates can tell.
    REFERENCE 35 "&",
}

impl Modifiers {
    pub const NONE: Modifiers = Modifiers(0);

    pub const fn union(all: &[Modifiers]) -> Modifiers {
        let (mut bits, mut index) = (0, 0);
        while index < all.len() {
            bits |= all[index].0;
            index += 1;
        }
        Modifiers(bits)
    }

    /// Whether any of `other` is present.
    pub fn has(self, other: Modifiers) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Modifiers) -> Modifiers {
        Modifiers(self.0 & !other.0)
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }
}

impl BitOr for Modifiers {
    type Output = Modifiers;

    fn bitor(self, other: Modifiers) -> Modifiers {
        Modifiers(self.0 | other.0)
    }
}

impl BitAnd for Modifiers {
    type Output = Modifiers;

    fn bitand(self, other: Modifiers) -> Modifiers {
        Modifiers(self.0 & other.0)
    }
}

/// Everything in a declaration before the first declared name.
#[derive(Clone, Copy, Debug)]
pub struct Specifiers {
    pub attributes: List<Attribute>,
    pub modifiers: Modifiers,
    pub base: BaseType,
    /// What `#pragma pack_matrix` last said: true for row-major.
    pub packs_rows: Option<bool>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum BaseType {
    Name(Symbol),
    Path(Path),
    /// `unsigned` alone.
    ImplicitInt,
    Struct(Id<Struct>),
    Enum(Id<Enum>),
    DeclType(Id<Expression>),
}

/// A type where nothing is declared, as in a cast.
#[derive(Clone, Copy, Debug)]
pub struct TypeName {
    pub specifiers: Specifiers,
    pub dimensions: List<Expression>,
}

/// `[name(arguments)]` or `[[namespace::name(arguments)]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Symbol,
    pub name: Name,
    pub arguments: List<Expression>,
}

/// What follows a colon after a declared name.
#[derive(Clone, Copy, Debug)]
pub enum Annotation {
    Semantic(Name),
    Register {
        profile: Option<Name>,
        slot: Option<Name>,
        offset: Option<Id<Expression>>,
        space: Option<Name>,
        span: Span,
    },
    PackOffset {
        slot: Name,
        component: Option<Name>,
    },
    PayloadAccess {
        writes: bool,
        stages: List<Name>,
        span: Span,
    },
    BitWidth(Id<Expression>),
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    /// The `A::B` of `A::B::name`.
    pub qualifier: Path,
    pub name: Name,
    /// The `<int>` of a specialisation.
    pub template_arguments: Option<List<Expression>>,
    /// Outermost first.
    pub dimensions: List<Expression>,
    pub annotations: List<Annotation>,
    pub initializer: Option<Id<Expression>>,
}

impl Declarator {
    pub fn plain(name: Name) -> Declarator {
        Declarator {
            qualifier: List::EMPTY,
            name,
            template_arguments: None,
            dimensions: List::EMPTY,
            annotations: List::EMPTY,
            initializer: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub specifiers: Specifiers,
    /// An operator's name is `operator` followed by its spelling. The dimensions are those of the result.
    pub declarator: Declarator,

    pub parameters: List<Parameter>,
    pub is_const: bool,
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub statements: List<Statement>,
    /// The closing brace.
    pub end: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    pub attributes: List<Attribute>,
    pub is_interface: bool,
    pub is_class: bool,
    pub is_final: bool,
    /// Empty for an unnamed struct. A specialisation has arguments on its last segment.
    pub path: Path,
    pub bases: List<TypeName>,
    pub members: Option<List<Declaration>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum {
    pub name: Name,
    pub is_scoped: bool,
    pub underlying: Option<Id<TypeName>>,
    pub enumerators: Option<List<Enumerator>>,
}

impl Enum {
    /// Whether it is only `enum E`, which names an earlier one.
    pub fn is_reference(&self) -> bool {
        self.enumerators.is_none() && self.underlying.is_none() && !self.is_scoped
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub value: Option<Id<Expression>>,
}

/// A `cbuffer` or `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub attributes: List<Attribute>,
    pub is_texture_buffer: bool,
    pub name: Name,
    pub annotations: List<Annotation>,
    pub members: List<Declaration>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter {
    pub name: Name,
    pub kind: TemplateParameterKind,
    pub default: Option<Id<Expression>>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParameterKind {
    Type,
    Value(Id<Specifiers>),
    Template,
}

#[derive(Clone, Copy, Debug)]
pub enum Declaration {
    /// Variables, fields or typedefs. With no declarators, only the struct or enum in the specifiers.
    Variables(Id<Specifiers>, List<Declarator>),
    Function(Id<Function>),
    Buffer(Id<Buffer>),
    Namespace(Name, List<Declaration>),
    NamespaceAlias(Name, Path),
    UsingNamespace(Path),
    Using(Path),
    Alias(Name, List<Attribute>, Id<TypeName>),
    Template(List<TemplateParameter>, Id<Declaration>, Span),
    StaticAssert(Id<Expression>, Symbol, Span),
    /// A lone semicolon, or effect syntax that means nothing to a shader.
    Empty,
    /// An index into [`Ast::errors`], and the name that was being declared, if the parser got that far.
    Error(u32, Symbol),
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Empty,
    Expression(Id<Expression>),
    Declaration(Id<Declaration>),
    Block(List<Statement>),
    If(Condition, Id<Statement>, Option<Id<Statement>>),
    Loop(Id<Loop>),
    Switch(Condition, Id<Statement>),
    /// A label. The statement that it marks is the next in the block.
    Case(Id<Expression>),
    Default,
    Break,
    Continue,
    Discard,
    Return(Option<Id<Expression>>),
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Expression(Id<Expression>),
    /// One initialised variable, as in `if (int n = f())`.
    Declaration(Id<Declaration>),
}

/// A `for`, `while` or `do` loop.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub start: Option<Id<Statement>>,
    pub condition: Option<Condition>,
    pub step: Option<Id<Expression>>,
    pub body: Id<Statement>,
    pub tests_first: bool,
}
