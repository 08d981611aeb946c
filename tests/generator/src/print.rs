//! A program as the text of an execution test.

use std::fmt::{self, Display, Formatter};

use crate::evaluate::evaluate;
use crate::layout::{Rules, buffer_words};
use crate::tree::*;

fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

fn numeric_name(Numeric { scalar, rows, columns }: Numeric) -> String {
    let scalar = match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Signed(bits) => format!("int{bits}_t"),
        Scalar::Unsigned(bits) => format!("uint{bits}_t"),
        Scalar::Float(bits) => format!("float{bits}_t"),
    };
    match (rows, columns) {
        (0, 1) => scalar,
        (0, _) => format!("{scalar}{columns}"),
        _ => format!("{scalar}{rows}x{columns}"),
    }
}

fn declaration(ty: &Type, name: &str) -> String {
    match ty {
        Type::Numeric(numeric) => format!("{} {name}", numeric_name(*numeric)),
        Type::Array(element, length) => declaration(element, &format!("{name}[{length}]")),
        Type::Struct(id) => format!("S{id} {name}"),
    }
}

fn literal(scalar: Scalar, number: i128) -> String {
    match scalar {
        Scalar::Bool => (number != 0).to_string(),
        Scalar::Unsigned(32) => format!("{number}u"),
        Scalar::Signed(64) | Scalar::Unsigned(64) => {
            format!("({}){:#x}ull", numeric_name(Numeric::vector(scalar, 1)), number as u64)
        }
        _ => format!("({}){number}", numeric_name(Numeric::vector(scalar, 1))),
    }
}

/// Ends in an underscore, so that no name is the start of another.
pub fn variable_name(variable: usize) -> String {
    format!("v{variable}_")
}

fn swizzle(picks: &[usize]) -> String {
    picks.iter().map(|&pick| ['x', 'y', 'z', 'w'][pick]).collect()
}

/// Floats are brought back into their range after each operation.
fn bounded(text: String, ty: Numeric) -> String {
    let name = numeric_name(ty);
    match ty.scalar {
        Scalar::Float(_) => format!("clamp({text}, ({name})-{LARGEST_FLOAT}, ({name}){LARGEST_FLOAT})"),
        _ => format!("({text})"),
    }
}

impl Program {
    fn place(&self, place: &Place) -> String {
        let (name, variable) = (variable_name(place.variable), &self.variables[place.variable]);
        let mut text = match variable.storage {
            Storage::GroupShared | Storage::Scratch => format!("{name}[v0_]"),
            Storage::StructuredBuffer => format!("{name}[1]"),
            Storage::ByteAddressBuffer => {
                format!("{name}.Load<{0}>(sizeof({0}))", declaration(&variable.ty, "").trim_end())
            }
            _ => name,
        };
        for step in &place.steps {
            text += &match step {
                Step::Member(index) => format!(".m{index}"),
                Step::Index(Expression { kind: Kind::Constant(index), .. }, length) => {
                    format!("[{}]", index[0] as usize % length)
                }
                Step::Index(index, length) => format!("[{} % {length}]", self.expression(index)),
                Step::Swizzle(picks) => format!(".{}", swizzle(picks)),
                Step::Cells(cells) => {
                    format!(".{}", join(cells.iter().map(|(row, column)| format!("_m{row}{column}")), ""))
                }
            };
        }
        text
    }

    fn list(&self, ty: &Type, items: String) -> String {
        if let Type::Numeric(numeric) = ty {
            format!("{}({items})", numeric_name(*numeric))
        } else {
            format!("{{ {items} }}")
        }
    }

    fn constant(&self, ty: &Type, leaves: &[i128]) -> String {
        self.list(ty, join(self.scalars(ty).into_iter().zip(leaves).map(|(scalar, &leaf)| literal(scalar, leaf)), ", "))
    }

    fn expression(&self, expression: &Expression) -> String {
        let args: Vec<String> = expression.operands.iter().map(|operand| self.expression(operand)).collect();
        let first = || expression.operands[0].numeric();
        match &expression.kind {
            Kind::Constant(leaves) => self.constant(&expression.ty, leaves),
            Kind::Load(place) => self.place(place),
            Kind::Apply(operation) => {
                let fill = |letter: char| match letter {
                    'A'..='C' => args[letter as usize - 'A' as usize].clone(),
                    '?' => args[args.len() - 1].clone(),
                    'T' => numeric_name(first()),
                    'H' => (first().scalar.bits() / 2 + 1).to_string(),
                    _ => letter.to_string(),
                };
                bounded(operation.text.chars().map(fill).collect(), expression.numeric())
            }
            Kind::Convert => match (first().scalar, expression.numeric()) {
                (Scalar::Signed(_) | Scalar::Unsigned(_), to @ Numeric { scalar: Scalar::Float(_), .. }) => {
                    format!("(({})({} & 7))", numeric_name(to), args[0])
                }
                (Scalar::Float(_), to @ Numeric { scalar: Scalar::Unsigned(_), .. }) => {
                    format!("(({})abs({}))", numeric_name(to), args[0])
                }
                (_, to) => format!("(({}){})", numeric_name(to), args[0]),
            },
            Kind::Construct => match (&expression.ty, &args[..]) {
                (Type::Numeric(numeric), [lone]) => format!("(({}){lone})", numeric_name(*numeric)),
                (ty, _) => self.list(ty, args.join(", ")),
            },
            Kind::Swizzle(picks) => format!("{}.{}", args[0], swizzle(picks)),
            Kind::Product([1, _, 1]) => bounded(format!("dot({})", args.join(", ")), expression.numeric()),
            Kind::Product(_) => bounded(format!("mul({})", args.join(", ")), expression.numeric()),
            Kind::Transpose => format!("transpose({})", args[0]),
            Kind::All => format!("all({})", args[0]),
            Kind::Any => format!("any({})", args[0]),
            Kind::Choose => format!("({} ? {} : {})", args[0], args[1], args[2]),
        }
    }

    /// A call of `observe` for each leaf of what `text` names.
    fn observations(&self, text: &str, ty: &Type) -> String {
        let parts = |count: usize, part: &Type| {
            join((0..count).map(|index| self.observations(&format!("{text}[{index}]"), part)), " ")
        };
        match *ty {
            Type::Numeric(Numeric { scalar: Scalar::Signed(64) | Scalar::Unsigned(64), rows: 0, columns: 1 }) => {
                format!("observe((uint)({text} ^ {text} >> 32));")
            }
            Type::Numeric(Numeric { rows: 0, columns: 1, .. }) => format!("observe((uint)(int){text});"),
            Type::Numeric(Numeric { scalar, rows: 0, columns }) => {
                parts(columns, &Type::Numeric(Numeric::vector(scalar, 1)))
            }
            Type::Numeric(Numeric { scalar, rows, columns }) => {
                parts(rows, &Type::Numeric(Numeric::vector(scalar, columns)))
            }
            Type::Array(ref element, length) => parts(length, element),
            Type::Struct(id) => {
                let members = self.structs[id].iter().enumerate();
                join(members.map(|(index, member)| self.observations(&format!("{text}.m{index}"), &member.ty)), " ")
            }
        }
    }

    fn declare(&self, variable: usize) -> String {
        declaration(&self.variables[variable].ty, &variable_name(variable))
    }

    fn block(&self, block: &[Statement]) -> String {
        let lines = block.iter().flat_map(|statement| {
            self.statement(statement).lines().map(|line| format!("    {line}\n")).collect::<Vec<_>>()
        });
        format!("{{\n{}}}", lines.collect::<String>())
    }

    fn statement(&self, statement: &Statement) -> String {
        let args: Vec<String> = statement.expressions.iter().map(|expression| self.expression(expression)).collect();
        let blocks: Vec<String> = statement.blocks.iter().map(|block| self.block(block)).collect();
        match &statement.head {
            Head::Declare(variable) => format!("{} = {};", self.declare(*variable), args[0]),
            Head::Assign(place) => format!("{} = {};", self.place(place), args[0]),
            Head::Compound(place, operation) => {
                format!("{} {} {};", self.place(place), operation.assignment.unwrap_or("="), args[0])
            }
            Head::Observe => {
                let ty = &statement.expressions[0].ty;
                format!("{{ {} = {}; {} }}", declaration(ty, "seen"), args[0], self.observations("seen", ty))
            }
            Head::Call { result, function } => format!("{} = f{function}({});", self.declare(*result), args.join(", ")),
            Head::If(attribute) if statement.blocks[1].is_empty() => {
                format!("{attribute}if ({}) {}", args[0], blocks[0])
            }
            Head::If(attribute) => format!("{attribute}if ({}) {} else {}", args[0], blocks[0], blocks[1]),
            Head::Loop { counter, count, form, attribute } => {
                let (i, body) = (variable_name(*counter), &blocks[0]);
                let limit = args.first().map_or(count.to_string(), |limit| format!("{limit} % {}", count + 1));
                let text = match form {
                    LoopForm::For => format!("{attribute}for (uint {i} = 0; {i} < {i}end; {i}++) {body}"),
                    LoopForm::While => format!("uint {i} = ~0u; {attribute}while (++{i} < {i}end) {body}"),
                    LoopForm::DoWhile => format!("uint {i} = 0; {attribute}do {body} while (++{i} < {i}end);"),
                    LoopForm::Endless => {
                        format!("{attribute}for (uint {i} = 0;; {i} += 1) {{ if ({i} == {i}end) break; {body} }}")
                    }
                };
                format!("{{ uint {i}end = {limit}; {text} }}")
            }
            Head::Switch(labels) => {
                let label = |label: &Option<i128>| label.map_or("default".to_owned(), |value| format!("case {value}"));
                let cases = labels.iter().zip(&blocks).map(|(value, block)| format!("{}: {block}", label(value)));
                format!("switch ({} % 8) {{\n{}\n}}", args[0], join(cases, "\n"))
            }
            Head::Break => "break;".to_owned(),
            Head::Continue => "continue;".to_owned(),
            Head::Return => format!("return {};", args[0]),
            Head::Wave(place, operation) => {
                let name = ["WaveActiveSum", "WaveActiveMax", "WaveActiveBitXor", "WavePrefixSum", "WaveReadLaneFirst"]
                    [*operation as usize];
                format!("if ({}) {} = {name}({});", args[0], self.place(place), args[1])
            }
        }
    }

    /// The header's line for a global, and its declaration. Its register has its own number.
    fn global(&self, id: usize) -> Option<(String, String)> {
        let (variable, name) = (&self.variables[id], variable_name(id));
        let element = declaration(&variable.ty, "");
        let words = |class| {
            format!(
                "// {class}{id}: {}\n",
                join(buffer_words(self, variable).iter().map(|word| format!("{word:#x}")), " ")
            )
        };
        Some(match variable.storage {
            Storage::Local | Storage::Counter => return None,
            Storage::Static => (
                String::new(),
                format!("static {} = {};", self.declare(id), self.constant(&variable.ty, &variable.initial)),
            ),
            Storage::GroupShared => {
                (String::new(), format!("groupshared {};", declaration(&variable.ty, &format!("{name}[{LANES}]"))))
            }
            Storage::Scratch => {
                let most_words = LANES * (8 * variable.initial.len() + 16);
                (
                    format!("// u{id}: 0*{most_words}\n"),
                    format!("RWStructuredBuffer<{element}> {name} : register(u{id});"),
                )
            }
            Storage::ConstantBuffer => (words('b'), format!("ConstantBuffer<{element}> {name} : register(b{id});")),
            Storage::StructuredBuffer => (words('t'), format!("StructuredBuffer<{element}> {name} : register(t{id});")),
            Storage::ByteAddressBuffer => (words('t'), format!("ByteAddressBuffer {name} : register(t{id});")),
        })
    }

    fn function(&self, index: usize, function: &Function) -> String {
        let parameters = function.parameters.iter().map(|&(variable, passing)| {
            format!("{}{}", ["", "out ", "inout "][passing as usize], self.declare(variable))
        });
        let mut body = function.body.clone();
        body.push(Statement { head: Head::Return, expressions: vec![function.last.clone()], blocks: Vec::new() });
        format!(
            "{}({}) {}\n",
            declaration(&function.result, &format!("f{index}")),
            join(parameters, ", "),
            self.block(&body)
        )
    }

    /// Everything but the declarations of structs and globals.
    pub(crate) fn code(&self) -> String {
        let functions = self.functions.iter().enumerate().map(|(index, function)| self.function(index, function));
        format!("{}void run() {}\n", functions.collect::<String>(), self.block(&self.main))
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let code = self.code();
        let used = (1..self.variables.len()).filter(|&id| code.contains(&variable_name(id)));
        let (headers, globals): (String, Vec<String>) = used.filter_map(|id| self.global(id)).unzip();
        let (only, layout) = match self.rules {
            Rules::Direct3d => ("", " -fvk-use-dx-layout"),
            Rules::Relaxed => ("// only: spirv\n", ""),
            Rules::Gl => ("// only: spirv\n", " -fvk-use-gl-layout"),
            Rules::Scalar => ("// only: spirv\n", " -fvk-use-scalar-layout"),
        };
        writeln!(f, "// model: 6.2\n// args: -enable-16bit-types -no-warnings")?;
        writeln!(f, "{only}// spirv args: -fspv-target-env=vulkan1.2{layout}")?;
        writeln!(f, "{headers}// out: {}\n", join(evaluate(self).iter().map(|hash| format!("{hash:#x}")), " "))?;
        for (id, members) in self.structs.iter().enumerate() {
            let members = members.iter().enumerate().map(|(index, member)| {
                format!(
                    "{}{};",
                    if member.row_major { "row_major " } else { "" },
                    declaration(&member.ty, &format!("m{index}"))
                )
            });
            writeln!(f, "struct S{id} {{ {} }};", join(members, " "))?;
        }
        writeln!(f, "RWStructuredBuffer<uint> Out : register(u0);\nstatic uint v0_, hash;\n{}", globals.join("\n"))?;
        writeln!(f, "void observe(uint leaf) {{ hash = hash * 31 + leaf; }}\n{code}")?;
        writeln!(
            f,
            "[numthreads({LANES}, 1, 1)]\nvoid main(uint lane : SV_GroupIndex) {{ v0_ = lane; run(); Out[lane] = hash; }}"
        )
    }
}
