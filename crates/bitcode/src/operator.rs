//! LLVM's operators, with the number of each in bitcode and its name in assembly.

macro_rules! operators {
    ($(#[$comment:meta])* $set:ident { $($operator:ident = $code:literal $name:literal,)* }) => {
        $(#[$comment])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $set {
            $($operator = $code,)*
        }

        impl $set {
            pub(crate) fn from_code(code: u64) -> Option<$set> {
                match code {
                    $($code => Some($set::$operator),)*
                    _ => None,
                }
            }

            pub(crate) fn from_name(name: &str) -> Option<$set> {
                [$($set::$operator),*].into_iter().find(|operator| operator.name() == name)
            }

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $($set::$operator => $name,)*
                }
            }
        }
    };
}

operators! {
    /// Floats use `Add`, `Subtract`, `Multiply` and the signed forms of division.
    BinaryOp {
        Add = 0 "add",
        Subtract = 1 "sub",
        Multiply = 2 "mul",
        UnsignedDivide = 3 "udiv",
        SignedDivide = 4 "sdiv",
        UnsignedRemainder = 5 "urem",
        SignedRemainder = 6 "srem",
        ShiftLeft = 7 "shl",
        LogicalShiftRight = 8 "lshr",
        ArithmeticShiftRight = 9 "ashr",
        And = 10 "and",
        Or = 11 "or",
        Xor = 12 "xor",
    }
}

operators! {
    CastOp {
        Truncate = 0 "trunc",
        ZeroExtend = 1 "zext",
        SignExtend = 2 "sext",
        FloatToUnsigned = 3 "fptoui",
        FloatToSigned = 4 "fptosi",
        UnsignedToFloat = 5 "uitofp",
        SignedToFloat = 6 "sitofp",
        FloatTruncate = 7 "fptrunc",
        FloatExtend = 8 "fpext",
        PointerToInteger = 9 "ptrtoint",
        IntegerToPointer = 10 "inttoptr",
        Bitcast = 11 "bitcast",
        AddressSpace = 12 "addrspacecast",
    }
}

operators! {
    /// In the number of a comparison of floats, the four bits accept equal, greater, less and unordered operands.
    Predicate {
        Never = 0 "false",
        OrderedEqual = 1 "oeq",
        OrderedGreater = 2 "ogt",
        OrderedGreaterEqual = 3 "oge",
        OrderedLess = 4 "olt",
        OrderedLessEqual = 5 "ole",
        OrderedNotEqual = 6 "one",
        Ordered = 7 "ord",
        Unordered = 8 "uno",
        UnorderedEqual = 9 "ueq",
        UnorderedGreater = 10 "ugt",
        UnorderedGreaterEqual = 11 "uge",
        UnorderedLess = 12 "ult",
        UnorderedLessEqual = 13 "ule",
        UnorderedNotEqual = 14 "une",
        Always = 15 "true",
        Equal = 32 "eq",
        NotEqual = 33 "ne",
        UnsignedGreater = 34 "ugt",
        UnsignedGreaterEqual = 35 "uge",
        UnsignedLess = 36 "ult",
        UnsignedLessEqual = 37 "ule",
        SignedGreater = 38 "sgt",
        SignedGreaterEqual = 39 "sge",
        SignedLess = 40 "slt",
        SignedLessEqual = 41 "sle",
    }
}

operators! {
    AtomicOp {
        Exchange = 0 "xchg",
        Add = 1 "add",
        Subtract = 2 "sub",
        And = 3 "and",
        Nand = 4 "nand",
        Or = 5 "or",
        Xor = 6 "xor",
        SignedMax = 7 "max",
        SignedMin = 8 "min",
        UnsignedMax = 9 "umax",
        UnsignedMin = 10 "umin",
    }
}

impl Predicate {
    pub fn compares_floats(self) -> bool {
        (self as u32) < Predicate::Equal as u32
    }
}
