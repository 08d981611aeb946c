//! What a program is compiled as.

/// Where DXC's two back ends give different results, a program has one for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Spirv,
    Dxil,
}

/// The argument of `-HV`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V2016,
    V2018,
    V2021,
    V202x,
}

impl Version {
    pub fn name(self) -> &'static str {
        ["2016", "2018", "2021", "202x"][self as usize]
    }

    /// Also enums, and `Load<T>`.
    pub fn has_16_bit_types(self) -> bool {
        self >= Version::V2018
    }

    /// Also bit fields.
    pub fn has_templates(self) -> bool {
        self >= Version::V2021
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orientation {
    Rows,
    Columns,
}

/// How a matrix with no keyword comes to have its orientation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefaultOrientation {
    Columns,
    RowsByFlag,
    RowsByPragma,
}
