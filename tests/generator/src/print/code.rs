//! Places, expressions and statements.

use super::*;

fn swizzle(picks: &[usize]) -> String {
    picks.iter().map(|&pick| ['x', 'y', 'z', 'w'][pick]).collect()
}

impl Program {
    /// Floats are brought back into their range after each operation.
    fn bounded(&self, text: String, ty: Numeric) -> String {
        let name = self.numeric_name(ty);
        match ty.scalar {
            Scalar::Float(_) => format!("clamp({text}, ({name})-{LARGEST_FLOAT}, ({name}){LARGEST_FLOAT})"),
            _ => format!("({text})"),
        }
    }

    fn root(&self, id: usize) -> String {
        let (name, variable) = (variable_name(id), &self.variables[id]);
        let buffer = if variable.route.hops.is_empty() { name.clone() } else { format!("{name}get()") };
        match variable.storage {
            Storage::Object => "this".to_owned(),
            Storage::Static(home) | Storage::Constant(home) if matches!(home, Home::Namespace | Home::Struct) => {
                format!("{name}home::{name}")
            }
            Storage::GroupShared | Storage::Scratch => format!("{buffer}[v0_]"),
            Storage::StructuredBuffer => format!("{buffer}[1]"),
            Storage::ByteAddressBuffer => {
                format!("{buffer}.Load<{}>({})", self.type_name(&variable.ty), crate::layout::RAW_OFFSET)
            }
            _ => name,
        }
    }

    fn place(&self, place: &Place) -> String {
        let (mut text, mut ty) = (self.root(place.variable), self.variables[place.variable].ty.clone());
        let mut is_base = false;
        for step in &place.steps {
            is_base = self.member(&ty, step).is_some_and(|member| member.role == Role::Base);
            text += &match step {
                Step::Member(index) => self.member_suffix(&ty, *index),
                Step::Index(Expression { kind: Kind::Constant(index), .. }, length) => {
                    format!("[{}]", index[0] as usize % length)
                }
                Step::Index(index, length) => format!("[{} % {length}]", self.expression(index)),
                Step::Swizzle(picks) => format!(".{}", swizzle(picks)),
                Step::Cells(cells) => {
                    format!(".{}", join(cells.iter().map(|(row, column)| format!("_m{row}{column}")), ""))
                }
            };
            ty = self.after_step(&ty, step);
        }
        // A `ConstantBuffer` converts to its own struct, and to nothing else.
        let variable = &self.variables[place.variable];
        if variable.storage == Storage::ConstantBuffer && text == variable_name(place.variable) {
            text = format!("(({}){text})", self.type_name(&variable.ty));
        }
        // Half of the methods name their members alone.
        let text = text.strip_prefix("this.").filter(|_| place.variable.is_multiple_of(2)).unwrap_or(&text);
        if is_base { format!("(({}){text})", self.type_name(&ty)) } else { text.to_owned() }
    }

    fn member_suffix(&self, ty: &Type, index: usize) -> String {
        match (ty, self.member(ty, &Step::Member(index)).map(|member| member.role)) {
            (&Type::Struct(id), Some(Role::Named | Role::BitField(_))) => format!(".{}", member_name(id, index)),
            _ => String::new(),
        }
    }

    fn list(&self, ty: &Type, items: String) -> String {
        match ty {
            Type::Numeric(numeric) => format!("{}({items})", self.numeric_name(*numeric)),
            Type::Enum(_) => items,
            _ => format!("{{ {items} }}"),
        }
    }

    pub(super) fn literal(&self, scalar: Scalar, number: i128) -> String {
        let name = self.type_name(&Type::scalar(scalar));
        match scalar {
            Scalar::Bool => (number != 0).to_string(),
            Scalar::Unsigned(32) => format!("{number}u"),
            Scalar::Signed(64) | Scalar::Unsigned(64) => format!("({name}){:#x}ull", number as u64),
            _ => format!("({name}){number}"),
        }
    }

    pub(super) fn constant(&self, ty: &Type, numbers: &[i128]) -> String {
        let item = |(leaf, &number): (Leaf, _)| {
            let Some(id) = leaf.enumeration else { return self.literal(leaf.scalar, number) };
            match self.enums[id].values.iter().position(|&value| value == number) {
                Some(index) if self.enums[id].is_scoped => format!("E{id}::e{id}_{index}"),
                Some(index) => format!("e{id}_{index}"),
                None => format!("((E{id}){})", self.literal(leaf.scalar, number)),
            }
        };
        self.list(ty, join(self.leaves(ty).into_iter().zip(numbers).map(item), ", "))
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
                    'T' => self.numeric_name(first()),
                    'H' => (first().scalar.bits() / 2 + 1).to_string(),
                    _ => letter.to_string(),
                };
                let (text, result) = (
                    self.bounded(operation.text.chars().map(fill).collect(), expression.numeric()),
                    expression.numeric(),
                );
                // There a literal is an `int`, and widens what it is combined with.
                match self.version == crate::dialect::Version::V202x && result.scalar.bits() == 16 {
                    true => format!("(({}){text})", self.numeric_name(result)),
                    false => text,
                }
            }
            Kind::Convert => match (first().scalar, expression.numeric()) {
                (Scalar::Signed(_) | Scalar::Unsigned(_), to @ Numeric { scalar: Scalar::Float(_), .. }) => {
                    format!("(({})({} & 7))", self.numeric_name(to), args[0])
                }
                (Scalar::Float(_), to @ Numeric { scalar: Scalar::Unsigned(_), .. }) => {
                    format!("(({})abs({}))", self.numeric_name(to), args[0])
                }
                (_, to) => format!("(({}){})", self.numeric_name(to), args[0]),
            },
            Kind::Construct => match (&expression.ty, &args[..]) {
                (Type::Numeric(numeric), [lone]) => format!("(({}){lone})", self.numeric_name(*numeric)),
                (ty, _) => self.list(ty, args.join(", ")),
            },
            Kind::Cast | Kind::Pack(_) | Kind::Unpack(_) => {
                format!("(({}){})", self.type_name(&expression.ty), args[0])
            }
            Kind::ToEnum => {
                let (name, spare) = (self.type_name(&expression.ty), 32 - SMALL_ENUM_BITS);
                match self.leaves(&expression.ty)[0].range {
                    Scalar::Unsigned(SMALL_ENUM_BITS) => format!("(({name})((uint){} << {spare} >> {spare}))", args[0]),
                    Scalar::Signed(SMALL_ENUM_BITS) => {
                        format!("(({name})((int)((uint){} << {spare}) >> {spare}))", args[0])
                    }
                    _ => format!("(({name}){})", args[0]),
                }
            }
            Kind::Swizzle(picks) => format!("{}.{}", args[0], swizzle(picks)),
            Kind::Product([1, _, 1]) => self.bounded(format!("dot({})", args.join(", ")), expression.numeric()),
            Kind::Product(_) => self.bounded(format!("mul({})", args.join(", ")), expression.numeric()),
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
            Type::Enum(id) => {
                let number = Type::scalar(self.enums[id].underlying());
                self.observations(&format!("(({}){text})", self.type_name(&number)), &number)
            }
            Type::Array(ref element, length) => parts(length, element),
            Type::Struct(id) => {
                let members = self.structs[id].members.iter().enumerate();
                join(
                    members.map(|(index, member)| {
                        self.observations(&format!("{text}{}", self.member_suffix(ty, index)), &member.ty)
                    }),
                    " ",
                )
            }
        }
    }

    pub(super) fn block(&self, block: &[Statement]) -> String {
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
            Head::DeclareStatic(variable) => format!("static {};", self.definition(*variable)),
            &Head::Read { probe, reading } => format!("observe({});", self.probes[probe].readings[reading].text),
            Head::Assign(place) => format!("{} = {};", self.place(place), args[0]),
            Head::Compound(place, operation) => {
                format!("{} {} {};", self.place(place), operation.assignment.unwrap_or("="), args[0])
            }
            Head::Observe => {
                let ty = &statement.expressions[0].ty;
                format!("{{ {} = {}; {} }}", self.declaration(ty, "seen"), args[0], self.observations("seen", ty))
            }
            Head::Call { result, function } => format!("{} = {};", self.declare(*result), self.call(*function, &args)),
            Head::If(attribute) if statement.blocks[1].is_empty() => {
                format!("{attribute}if ({}) {}", args[0], blocks[0])
            }
            Head::If(attribute) => format!("{attribute}if ({}) {} else {}", args[0], blocks[0], blocks[1]),
            Head::Loop { counter, count, form, hint } => {
                let attribute = match hint {
                    LoopHint::None => "",
                    LoopHint::Loop => "[loop] ",
                    LoopHint::Unroll => "[unroll] ",
                    LoopHint::UnrollAtMost(bound) => &format!("[unroll({bound})] "),
                };
                let (i, body) = (variable_name(*counter), &blocks[0]);
                let limit = args.first().map_or(count.to_string(), |limit| format!("{limit} % {}", count + 1));
                let text = match form {
                    LoopForm::For => format!("{attribute}for (uint {i} = 0; {i} < {i}end; {i}++) {body}"),
                    LoopForm::Either => {
                        format!("{attribute}for (uint {i} = 0; {i} < {i}end || {i} + v0_ > 9; {i}++) {body}")
                    }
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
}
