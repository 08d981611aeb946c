//! Prints a module as LLVM 3.7 assembly. Values inside functions are numbered, and debug information is left out.

mod body;

use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::codes::{block, module};
use crate::read::records::Record;
use crate::read::{Constant, Definition, Global, Item, ParsedModule};
use crate::{ParsedFunction, Type, TypeKind};

/// Types and constants share their parts, so a small file could print as any amount of text.
const DEEPEST: u32 = 64;
const MOST_TEXT: usize = 1 << 28;

/// Gives the comment for a call of a function by this name, whose first argument is this constant.
pub type CallComment<'a> = &'a dyn Fn(&str, i64) -> Option<String>;

struct Printer<'a> {
    module: &'a ParsedModule,
    comment: CallComment<'a>,
    out: String,
    depth: u32,
    /// The function that is being printed, which has constants of its own.
    function: Option<Rc<ParsedFunction<'a>>>,
    /// The metadata nodes in the order that they are printed, and the inverse.
    node_order: Vec<u64>,
    node_numbers: FxHashMap<u64, usize>,
    /// Each distinct list of a function's own attributes.
    attribute_lists: Vec<String>,
}

/// Appends formatted text.
macro_rules! put {
    ($printer:expr, $($format:tt)*) => { write!($printer.out, $($format)*).ok()? };
}
use put;

fn escaped(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    text.bytes().map(escape).collect()
}

fn identifier(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    if is_plain && !name.starts_with(|it: char| it.is_ascii_digit()) {
        name.into()
    } else {
        format!("\"{}\"", escaped(name))
    }
}

/// In decimal if six digits after the point give it exactly, and otherwise as the bits of a double.
fn float(bits: u64, width: u32) -> String {
    let number = match width {
        16 => return format!("0xH{bits:04X}"),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    let decimal = format!("{number:.6e}");
    match decimal.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if decimal.parse() == Ok(number) => format!("{digits}e{exponent:+03}"),
        _ => format!("0x{:X}", number.to_bits()),
    }
}

fn attribute_name(number: u64) -> &'static str {
    match number {
        2 => "alwaysinline",
        4 => "inlinehint",
        9 => "noalias",
        11 => "nocapture",
        12 => "noduplicate",
        14 => "noinline",
        17 => "noreturn",
        18 => "nounwind",
        20 => "readnone",
        21 => "readonly",
        24 => "signext",
        29 => "sret",
        34 => "zeroext",
        41 => "dereferenceable",
        _ => "unknown",
    }
}

fn attribute_group(record: &Record) -> Option<String> {
    let (mut operands, mut words) = (record.operands.iter().copied().skip(2), Vec::new());
    while let Some(form) = operands.next() {
        let mut text = || {
            let characters: String =
                operands.by_ref().take_while(|&it| it != 0).map(|it| char::from(it as u8)).collect();
            format!("\"{}\"", escaped(&characters))
        };
        words.push(match form {
            3 => text(),
            4 => format!("{}={}", text(), text()),
            0 => attribute_name(operands.next()?).into(),
            _ => format!("{}({})", attribute_name(operands.next()?), operands.next()?),
        });
    }
    Some(words.join(" "))
}

impl ParsedModule {
    /// A function's own attributes, as assembly spells them.
    pub fn function_attributes(&self, id: u64) -> String {
        let own = || {
            let Definition::Function(record, _) = self.values.get(id as usize)?.definition else { return None };
            let set = self
                .root
                .records_in(block::ATTRIBUTE_SETS)
                .nth(self.root.records[record].get(4)?.checked_sub(1)? as usize)?;
            let mut groups =
                self.root.records_in(block::ATTRIBUTE_GROUPS).filter(|it| it.get(1) == Some(u32::MAX.into()));
            attribute_group(groups.find(|group| group.get(0).is_some_and(|id| set.operands.contains(&id)))?)
        };
        self.parsed_bodies.get(&id).map(|body| body.attributes.clone()).or_else(own).unwrap_or_default()
    }

    /// `None` if the module is damaged.
    pub fn assembly(&self, comment: CallComment) -> Option<String> {
        let mut printer = Printer {
            module: self,
            comment,
            out: String::new(),
            depth: 0,
            function: None,
            node_order: Vec::new(),
            node_numbers: FxHashMap::default(),
            attribute_lists: Vec::new(),
        };
        self.named.iter().flat_map(|(_, nodes)| nodes).for_each(|&node| _ = printer.number_node(node));
        printer.declarations()?;
        printer.functions()?;
        printer.metadata()?;
        Some(printer.out)
    }
}

impl Printer<'_> {
    fn nested(&mut self, print: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        (self.depth < DEEPEST && self.out.len() < MOST_TEXT).then_some(())?;
        self.depth += 1;
        print(self)?;
        self.depth -= 1;
        Some(())
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> Option<()>,
    ) -> Option<()> {
        for (index, item) in items.into_iter().enumerate() {
            self.out.push_str(if index == 0 { "" } else { ", " });
            print(self, item)?;
        }
        Some(())
    }

    fn fields(&mut self, fields: &[Type]) -> Option<()> {
        self.out.push_str(if fields.is_empty() { "{" } else { "{ " });
        self.separated(fields, |this, &field| this.ty(field))?;
        self.out.push_str(if fields.is_empty() { "}" } else { " }" });
        Some(())
    }

    fn pointer_to(&mut self, pointee: Type, address_space: u32) -> Option<()> {
        self.ty(pointee)?;
        if address_space != 0 {
            put!(self, " addrspace({address_space})");
        }
        self.out.write_char('*').ok()
    }

    fn ty(&mut self, ty: Type) -> Option<()> {
        self.nested(|this| {
            match *this.module.kind(ty) {
                TypeKind::Void => put!(this, "void"),
                TypeKind::Metadata => put!(this, "metadata"),
                TypeKind::Integer { bits } => put!(this, "i{bits}"),
                TypeKind::Float { bits } => put!(this, "{}", ["half", "float", "double"][bits as usize / 32]),
                TypeKind::Pointer { pointee, address_space } => this.pointer_to(pointee, address_space)?,
                ref kind @ (TypeKind::Array { element, length } | TypeKind::Vector { element, length }) => {
                    let (open, close) = if let TypeKind::Array { .. } = kind { ('[', ']') } else { ('<', '>') };
                    put!(this, "{open}{length} x ");
                    this.ty(element)?;
                    this.out.push(close);
                }
                TypeKind::Struct { name: Some(ref name), .. } => put!(this, "%{}", identifier(name)),
                TypeKind::Struct { ref fields, .. } => this.fields(fields)?,
                TypeKind::Function { result, ref parameters } => {
                    this.ty(result)?;
                    put!(this, " (");
                    this.separated(parameters, |this, &parameter| this.ty(parameter))?;
                    this.out.push(')');
                }
            }
            Some(())
        })
    }

    fn global(&self, id: u64) -> Option<&Global> {
        let local = || self.function.as_ref()?.global(id);
        self.module.values.get(id as usize).or_else(local)
    }

    /// The address space of a global, or `None` for a constant.
    fn address_space(&self, global: &Global) -> Option<u32> {
        match global.definition {
            Definition::Variable(record) => Some(self.module.root.records[record].word(1).unwrap_or(0) >> 2),
            Definition::Function(..) => Some(0),
            Definition::Constant(_) => None,
        }
    }

    fn typed_global(&mut self, id: u64) -> Option<()> {
        let global = self.global(id)?;
        match (global.ty, self.address_space(global)) {
            (ty, Some(space)) => self.pointer_to(ty, space)?,
            (ty, None) => self.ty(ty)?,
        }
        self.out.push(' ');
        self.nested(|this| this.untyped_global(id))
    }

    fn scalar(&mut self, ty: Type, bits: u64) -> Option<()> {
        match *self.module.kind(ty) {
            TypeKind::Integer { bits: 1 } => put!(self, "{}", bits != 0),
            TypeKind::Integer { bits: width } => put!(self, "{}", (bits as i64) << (64 - width) >> (64 - width)),
            TypeKind::Float { bits: width } => put!(self, "{}", float(bits, width)),
            TypeKind::Pointer { .. } => put!(self, "null"),
            _ => put!(self, "zeroinitializer"),
        }
        Some(())
    }

    fn untyped_global(&mut self, id: u64) -> Option<()> {
        let Global { ty, definition: Definition::Constant(constant) } = self.global(id)? else {
            let name = self.module.names.get(&id).map_or_else(|| id.to_string(), |name| identifier(name));
            return write!(self.out, "@{name}").ok();
        };
        let (ty, constant) = (*ty, constant.clone());
        let (open, close, element) = match *self.module.kind(ty) {
            TypeKind::Array { element, .. } => ("[", "]", element),
            TypeKind::Vector { element, .. } => ("<", ">", element),
            _ => ("{ ", " }", ty),
        };
        match constant {
            Constant::Zero => self.scalar(ty, 0)?,
            Constant::Integer(value) => self.scalar(ty, value as u64)?,
            Constant::Float(bits) => self.scalar(ty, bits)?,
            Constant::Undefined => put!(self, "undef"),
            Constant::Unknown => put!(self, "<constant expression>"),
            Constant::Aggregate(parts) => {
                put!(self, "{open}");
                self.separated(parts, Self::typed_global)?;
                put!(self, "{close}");
            }
            Constant::Data(elements) => {
                put!(self, "{open}");
                self.separated(elements, |this, bits| {
                    this.ty(element)?;
                    this.out.push(' ');
                    this.scalar(element, bits)
                })?;
                put!(self, "{close}");
            }
            Constant::Cast { op, value } => {
                put!(self, "{} (", op.name());
                self.typed_global(value)?;
                put!(self, " to ");
                self.ty(ty)?;
                put!(self, ")");
            }
            Constant::Address { in_bounds, operands } => {
                put!(self, "getelementptr {}(", if in_bounds { "inbounds " } else { "" });
                let base = self.global(*operands.first()?)?;
                match (self.address_space(base), self.module.kind(base.ty)) {
                    (None, &TypeKind::Pointer { pointee, .. }) => self.ty(pointee)?,
                    _ => self.ty(base.ty)?,
                }
                put!(self, ", ");
                self.separated(operands, Self::typed_global)?;
                put!(self, ")");
            }
        }
        Some(())
    }

    fn declarations(&mut self) -> Option<()> {
        let module = self.module;
        for (code, name) in [(module::DATA_LAYOUT, "datalayout"), (module::TRIPLE, "triple")] {
            let record = module.root.records.iter().find(|record| record.code == code);
            put!(self, "target {name} = \"{}\"\n", escaped(&record.map(|it| it.text(0)).unwrap_or_default()));
        }
        self.out.push('\n');
        for kind in &module.types {
            if let TypeKind::Struct { name: Some(name), fields } = kind {
                put!(self, "%{} = type ", identifier(name));
                self.fields(fields)?;
                self.out.push('\n');
            }
        }
        let variables = (0..).zip(&module.values).filter(|(_, it)| matches!(it.definition, Definition::Variable(_)));
        for (index, (id, variable)) in variables.enumerate() {
            self.out.push_str(if index == 0 { "\n" } else { "" });
            self.variable(id, variable)?;
        }
        Some(())
    }

    fn variable(&mut self, id: u64, variable: &Global) -> Option<()> {
        let Definition::Variable(record) = variable.definition else { return None };
        let record = &self.module.root.records[record];
        let (flags, initializer) = (record.get(1)?, record.get(2)?.checked_sub(1));
        self.untyped_global(id)?;
        let linkage = match (record.get(3)?, initializer) {
            (0, None) => "external ",
            (0, _) => "",
            _ => "internal ",
        };
        put!(self, " = {linkage}{}", if record.get(8) == Some(1) { "unnamed_addr " } else { "" });
        if flags >> 2 != 0 {
            put!(self, "addrspace({}) ", flags >> 2);
        }
        put!(self, "{} ", if flags & 1 == 1 { "constant" } else { "global" });
        match initializer {
            Some(value) => self.typed_global(value)?,
            None => self.ty(variable.ty)?,
        }
        self.alignment(record.get(4)?)?;
        self.out.write_char('\n').ok()
    }

    fn alignment(&mut self, code: u64) -> Option<()> {
        if let Some(power) = (code & 31).checked_sub(1) {
            put!(self, ", align {}", 1u32 << power);
        }
        Some(())
    }

    fn functions(&mut self) -> Option<()> {
        let root = &self.module.root;
        let groups =
            root.records_in(block::ATTRIBUTE_GROUPS).map(|it| Some((it.get(0)?, (it.get(1)?, attribute_group(it)?))));
        let groups: FxHashMap<u64, (u64, String)> = groups.collect::<Option<_>>()?;
        let sets: Vec<_> = root.records_in(block::ATTRIBUTE_SETS).collect();
        for (id, function) in (0..).zip(&self.module.values) {
            let Definition::Function(record, body) = function.definition else { continue };
            let set = root.records[record].get(4)?.checked_sub(1).and_then(|set| sets.get(set as usize));
            let members = set.iter().flat_map(|set| &set.operands).take(DEEPEST as usize);
            let attributes: FxHashMap<u64, &str> =
                members.filter_map(|id| groups.get(id)).map(|(at, text)| (*at, &text[..])).collect();
            self.signature(id, function.ty, &root.records[record], &attributes)?;
            match body {
                Some(_) => self.body(id)?,
                None => self.out.push('\n'),
            }
        }
        self.out.push('\n');
        for (number, list) in self.attribute_lists.iter().enumerate() {
            put!(self, "attributes #{number} = {{ {list} }}\n");
        }
        Some(())
    }

    fn signature(&mut self, id: u64, ty: Type, record: &Record, attributes: &FxHashMap<u64, &str>) -> Option<()> {
        let TypeKind::Function { result, parameters } = self.module.kind(ty) else { return None };
        let (own, is_defined) = (attributes.get(&u32::MAX.into()), record.get(2)? == 0);
        self.out.push('\n');
        if let Some(plain) = own.and_then(|own| own.split(" \"").next()).filter(|plain| !plain.starts_with('"')) {
            put!(self, "; Function Attrs: {plain}\n");
        }
        put!(
            self,
            "{} {}",
            if is_defined { "define" } else { "declare" },
            if record.get(3)? == 0 { "" } else { "internal " }
        );
        self.ty(*result)?;
        self.out.push(' ');
        self.untyped_global(id)?;
        self.out.push('(');
        self.separated((0..).zip(parameters), |this, (index, &parameter)| {
            this.ty(parameter)?;
            attributes.get(&(index + 1)).map_or(Ok(()), |text| write!(this.out, " {text}")).ok()
        })?;
        self.out.push(')');
        if let Some(own) = own {
            let known = self.attribute_lists.iter().position(|list| list == own);
            put!(self, " #{}", known.unwrap_or(self.attribute_lists.len()));
            self.attribute_lists.extend(known.is_none().then(|| own.to_string()));
        }
        Some(())
    }

    /// Numbers a node and then those under it, depth first, unless it has a number.
    fn number_node(&mut self, node: u64) -> Option<usize> {
        let mut pending = vec![node];
        while let Some(id) = pending.pop() {
            if let (Some(Item::Node { operands, .. }), false) =
                (self.module.items.get(id as usize), self.node_numbers.contains_key(&id))
            {
                self.node_numbers.insert(id, self.node_order.len());
                self.node_order.push(id);
                pending.extend(operands.iter().rev().filter_map(|operand| operand.checked_sub(1)));
            }
        }
        self.node_numbers.get(&node).copied()
    }

    fn metadata_operand(&mut self, id: Option<u64>) -> Option<()> {
        match id.and_then(|id| Some((id, self.module.items.get(id as usize)?))) {
            Some((_, Item::Text(text))) => self.nested(|this| write!(this.out, "!\"{}\"", escaped(text)).ok())?,
            Some((_, &Item::Value(value))) => self.typed_global(value)?,
            Some((id, Item::Node { .. })) => {
                let number = self.number_node(id)?;
                put!(self, "!{number}");
            }
            _ => put!(self, "null"),
        }
        Some(())
    }

    fn metadata(&mut self) -> Option<()> {
        self.out.push('\n');
        for (name, nodes) in &self.module.named {
            put!(self, "!{} = !{{", escaped(name));
            self.separated(nodes, |this, &node| this.metadata_operand(Some(node)))?;
            put!(self, "}}\n");
        }
        self.out.push('\n');
        for (number, id) in self.node_order.clone().into_iter().enumerate() {
            let Item::Node { operands, distinct } = &self.module.items[id as usize] else { continue };
            put!(self, "!{number} = {}!{{", if *distinct { "distinct " } else { "" });
            self.separated(operands, |this, operand| this.metadata_operand(operand.checked_sub(1)))?;
            put!(self, "}}\n");
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_decimal_only_where_that_is_exact() {
        let printed = [1.5f32, -0.0, 0.1, f32::INFINITY].map(|number| float(number.to_bits().into(), 32));
        assert_eq!(printed, ["1.500000e+00", "-0.000000e+00", "0x3FB99999A0000000", "0x7FF0000000000000"]);
    }

    #[test]
    fn unusual_names_are_quoted() {
        assert_eq!(["dx.op", "\u{1}?f@@", "$Globals"].map(identifier), ["dx.op", "\"\\01?f@@\"", "\"$Globals\""]);
    }
}
