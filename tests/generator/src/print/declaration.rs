//! Types, variables and functions, each in the form that was chosen for it.

use super::*;
use crate::dialect::Orientation;

pub(super) fn keyword(orientation: Option<Orientation>) -> &'static str {
    match orientation {
        Some(Orientation::Rows) => "row_major ",
        Some(Orientation::Columns) => "column_major ",
        None => "",
    }
}

impl Program {
    pub(super) fn numeric_name(&self, Numeric { scalar, rows, columns }: Numeric) -> String {
        let scalar = match scalar {
            Scalar::Bool => "bool",
            Scalar::Signed(32) => "int",
            Scalar::Unsigned(32) => "uint",
            Scalar::Float(32) => "float",
            Scalar::Float(64) => "double",
            Scalar::Signed(bits) => &format!("int{bits}_t"),
            Scalar::Unsigned(bits) => &format!("uint{bits}_t"),
            Scalar::Float(bits) => &format!("float{bits}_t"),
        };
        match (rows, columns) {
            (0, 1) => scalar.to_owned(),
            (0, _) if self.version == Version::V2018 => format!("vector<{scalar}, {columns}> "),
            (0, _) => format!("{scalar}{columns}"),
            _ => format!("{scalar}{rows}x{columns}"),
        }
    }

    pub(super) fn declaration(&self, ty: &Type, name: &str) -> String {
        match ty {
            Type::Numeric(numeric) => format!("{} {name}", self.numeric_name(*numeric)),
            Type::Array(element, length) => self.declaration(element, &format!("{name}[{length}]")),
            Type::Struct(id) => format!("S{id} {name}"),
            Type::Enum(id) => format!("E{id} {name}"),
        }
    }

    pub(super) fn type_name(&self, ty: &Type) -> String {
        self.declaration(ty, "").trim_end().to_owned()
    }

    fn declare_as(&self, variable: usize, name: &str) -> String {
        let Variable { ty, orientation, .. } = &self.variables[variable];
        format!("{}{}", keyword(*orientation), self.declaration(ty, name))
    }

    pub(super) fn declare(&self, variable: usize) -> String {
        self.declare_as(variable, &variable_name(variable))
    }

    fn initializer(&self, variable: usize) -> String {
        self.constant(&self.variables[variable].ty, &self.variables[variable].initial)
    }

    pub(super) fn definition(&self, variable: usize) -> String {
        format!("{} = {}", self.declare(variable), self.initializer(variable))
    }

    /// `qualifier` is empty or `const`.
    pub(super) fn static_variable(&self, id: usize, qualifier: &str, home: Home) -> String {
        let name = variable_name(id);
        match home {
            Home::Global => format!("static {qualifier}{};\n", self.definition(id)),
            Home::Namespace => format!("namespace {name}home {{ static {qualifier}{}; }}\n", self.definition(id)),
            Home::Struct => format!(
                "struct {name}home {{ static {qualifier}{}; }};\n{qualifier}{} = {};\n",
                self.declare(id),
                self.declare_as(id, &format!("{name}home::{name}")),
                self.initializer(id)
            ),
            Home::Function => String::new(),
        }
    }

    pub(super) fn enumeration(&self, id: usize) -> String {
        let enumeration @ Enumeration { fixed, is_scoped, values } = &self.enums[id];
        let enumerator = |(index, &value): (usize, &i128)| match index.checked_sub(1).map_or(0, |last| values[last] + 1)
        {
            next if next == value => format!("e{id}_{index}"),
            _ if fixed.is_none() => format!("e{id}_{index} = {value}"),
            _ => format!("e{id}_{index} = {}", self.literal(enumeration.underlying(), value)),
        };
        let base = fixed.map_or(String::new(), |scalar| format!(" : {}", self.type_name(&Type::scalar(scalar))));
        let class = if *is_scoped { "class " } else { "" };
        format!("enum {class}E{id}{base} {{ {} }};\n", join(values.iter().enumerate().map(enumerator), ", "))
    }

    /// What follows a struct's name. `T` stands for the type of the member at `generic`.
    fn struct_body(&self, id: usize, generic: Option<usize>) -> String {
        let (mut base, mut parts) = (String::new(), Vec::new());
        for (index, member) in self.structs[id].members.iter().enumerate() {
            let name = member_name(id, index);
            let declared =
                if generic == Some(index) { format!("T {name}") } else { self.declaration(&member.ty, &name) };
            match (member.role, &member.ty) {
                (Role::Base, ty) => base = format!(" : {}", self.type_name(ty)),
                (Role::Anonymous, &Type::Struct(inner)) => {
                    parts.push(format!("struct{};", self.struct_body(inner, None)))
                }
                (Role::BitField(width), _) => parts.push(format!("{declared} : {width};")),
                _ => parts.push(format!("{}{declared};", keyword(member.orientation))),
            }
        }
        let methods = (0..self.functions.len()).filter(|&index| self.functions[index].form == FunctionForm::Method(id));
        parts.extend(methods.map(|index| format!("{};", self.signature(index, &format!("f{index}")))));
        format!("{base} {{ {} }}", parts.join(" "))
    }

    pub(super) fn structure(&self, id: usize) -> String {
        let (Struct { members, form }, body) = (&self.structs[id], self.struct_body(id, None));
        match form {
            StructForm::Anonymous => String::new(),
            StructForm::Plain => format!("struct S{id}{body};\n"),
            StructForm::InNamespace => {
                format!("namespace n{id} {{ struct R{id}{body}; }}\ntypedef n{id}::R{id} S{id};\n")
            }
            StructForm::Template => {
                let is_generic =
                    |it: &Member| it.role != Role::Base && it.role != Role::Anonymous && !it.ty.holds_matrices();
                let generic = members.iter().rposition(is_generic);
                let argument = self.type_name(generic.map_or(&Type::UINT, |index| &members[index].ty));
                let body = self.struct_body(id, generic);
                format!("template <typename T> struct R{id}{body};\nusing S{id} = R{id}<{argument} >;\n")
            }
            StructForm::Specialization => format!(
                "template <typename T, int N = {id}> struct R{id} {{ T other; }};\n\
                 template <typename T> struct R{id}<T, {id}>{body};\nusing S{id} = R{id}<half>;\n"
            ),
        }
    }

    fn is_deduced(&self, function: &Function, parameter: usize) -> bool {
        function.form == FunctionForm::Template
            && !self.variables[parameter].ty.holds_matrices()
            && !matches!(self.variables[parameter].ty, Type::Array(..))
    }

    fn signature(&self, index: usize, name: &str) -> String {
        let function = &self.functions[index];
        let listed = function.parameters.iter().filter(|(id, _)| self.variables[*id].storage != Storage::Object);
        let parameters = listed.map(|&(id, passing)| {
            let declared =
                if self.is_deduced(function, id) { format!("T{id} {}", variable_name(id)) } else { self.declare(id) };
            format!("{}{declared}", ["", "out ", "inout "][passing as usize])
        });
        format!("{}({})", self.declaration(&function.result, name), join(parameters, ", "))
    }

    /// A function of the same name for each numeric parameter, which takes other numbers there.
    fn rivals(&self, index: usize) -> String {
        let parameters = &self.functions[index].parameters;
        let types: Vec<&Type> = parameters.iter().map(|&(id, _)| &self.variables[id].ty).collect();
        let rival = |changed: usize| {
            let Type::Numeric(numeric) = *types[changed] else { return None };
            let scalar = if numeric.scalar == Scalar::Signed(32) { Scalar::Unsigned(32) } else { Scalar::Signed(32) };
            let other = Type::Numeric(Numeric { scalar, ..numeric });
            let parameter =
                |at: usize| self.declaration(if at == changed { &other } else { types[at] }, &format!("p{at}"));
            Some(format!("void f{index}({}) {{}}\n", join((0..types.len()).map(parameter), ", ")))
        };
        (0..types.len()).filter_map(rival).collect()
    }

    pub(super) fn function(&self, index: usize) -> String {
        let function = &self.functions[index];
        let mut body = function.body.clone();
        body.push(Statement { head: Head::Return, expressions: vec![function.last.clone()], blocks: Vec::new() });
        let (body, signature) = (self.block(&body), self.signature(index, &format!("f{index}")));
        match function.form {
            FunctionForm::Plain => format!("{signature} {body}\n"),
            FunctionForm::InNamespace => format!("namespace f{index}home {{ {signature} {body} }}\n"),
            FunctionForm::StaticMethod => format!("struct f{index}home {{ static {signature} {body} }};\n"),
            FunctionForm::Overloaded => format!("{}{signature} {body}\n", self.rivals(index)),
            FunctionForm::Method(owner) => {
                format!("{} {body}\n", self.signature(index, &format!("S{owner}::f{index}")))
            }
            FunctionForm::Template => {
                let deduced = function.parameters.iter().filter(|(id, _)| self.is_deduced(function, *id));
                let parameters: String = deduced.map(|(id, _)| format!(", typename T{id}")).collect();
                format!("template <int N{parameters}> {signature} {body}\n")
            }
            FunctionForm::Specialization => format!(
                "template <int N> {signature} {{ return ({})0; }}\ntemplate <> {} {body}\n",
                self.type_name(&function.result),
                self.signature(index, &format!("f{index}<{index}>"))
            ),
        }
    }

    pub(super) fn call(&self, index: usize, arguments: &[String]) -> String {
        let all = arguments.join(", ");
        match self.functions[index].form {
            FunctionForm::Plain | FunctionForm::Overloaded => format!("f{index}({all})"),
            FunctionForm::InNamespace | FunctionForm::StaticMethod => format!("f{index}home::f{index}({all})"),
            FunctionForm::Template | FunctionForm::Specialization => format!("f{index}<{index}>({all})"),
            FunctionForm::Method(_) => format!("{}.f{index}({})", arguments[0], arguments[1..].join(", ")),
        }
    }
}
