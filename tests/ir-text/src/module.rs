//! Declarations, functions and instructions.

use std::collections::HashMap;

use hlslc_interface::{Profile, Semantic, ShaderModel, SpirvAttributes, SpirvInstruction, Stage};
use hlslc_ir::{
    Direction, Function, Global, GlobalId, GlobalKind, ImageOperands, InlineInstruction, Linkage, Module, Op,
    Signature, SourceVariable, Space, SpecConstant, Type, Value, Varying,
};
use hlslc_source::Span;

use crate::Result;
use crate::line::Line;
use crate::spelling::Spelled;
use crate::types::{Declared, constant_of_type};

const DEFAULT_PROFILE: Profile = Profile { stage: Stage::Library, model: ShaderModel { minor: 8 } };

/// Reads a module, without verifying it. The offset in each span is the number of its line.
pub fn parse(text: &str) -> Result<Module> {
    let mut parser = Parser {
        module: Module::new(DEFAULT_PROFILE),
        declared: Declared::default(),
        values: HashMap::new(),
        span: Span::NONE,
    };
    parser.each_line(text, |parser, line| {
        if line.eat("struct") { parser.declared.name_struct(line, &mut parser.module.pool) } else { Ok(()) }
    })?;
    parser.each_line(text, |parser, line| {
        parser.line(line)?;
        if line.is_over() { Ok(()) } else { line.lacks("the end of the line") }
    })?;
    Ok(parser.module)
}

struct Parser {
    module: Module,
    declared: Declared,
    /// Of the function that is being read.
    values: HashMap<String, Value>,
    span: Span,
}

/// Takes the number of an entry in a table that has `count` so far.
fn next_entry(line: &mut Line, count: usize) -> Result<()> {
    line.expect(&count.to_string())?;
    line.expect("=")
}

impl Parser {
    fn each_line(&mut self, text: &str, read: impl Fn(&mut Parser, &mut Line) -> Result<()>) -> Result<()> {
        for (number, mut line) in (1..).zip(text.lines().map(Line::new)).filter(|(_, line)| !line.is_over()) {
            self.span = Span::at(number);
            read(self, &mut line).map_err(|fault| format!("line {number}: {fault}"))?;
        }
        Ok(())
    }

    fn line(&mut self, line: &mut Line) -> Result<()> {
        let Parser { module, declared, span, .. } = self;
        if line.eat("profile") {
            module.profile = Profile::parse(line.word()).ok_or("there is no such profile")?;
        } else if line.eat("struct") {
            declared.define_struct(line, &mut module.pool)?;
        } else if line.eat("spirv") {
            next_entry(line, declared.spirv_type_count())?;
            declared.define_spirv_type(line, &mut module.pool)?;
        } else if line.eat("string") {
            next_entry(line, module.strings.len())?;
            module.strings.push(line.name()?);
        } else if line.eat("variable") {
            next_entry(line, module.source_variables.len())?;
            let (name, ty) = declared.typed_name(line, &mut module.pool)?;
            module.source_variables.push(SourceVariable { name: name.into(), ty, span: *span, argument: None });
        } else if line.eat("specialized") {
            self.spec_constant(line)?;
        } else if line.eat("inline") {
            self.inline_instruction(line)?;
        } else if line.eat("@") {
            self.global(line)?;
        } else if line.eat("#") {
            let index: usize = line.number()?;
            if index < module.functions.len() {
                return Err("functions must be in order".into());
            }
            module.functions.resize_with(index, Function::default);
            self.function(line)?;
        } else if Linkage::read(&mut { *line }).is_ok() {
            self.function(line)?;
        } else {
            self.instruction(line)?;
        }
        Ok(())
    }

    fn spec_constant(&mut self, line: &mut Line) -> Result<()> {
        next_entry(line, self.module.spec_constants.len())?;
        let name = line.name()?;
        line.expect("id")?;
        let id = line.number()?;
        line.expect("default")?;
        let default = self.declared.constant(line, &mut self.module.pool)?;
        self.module.spec_constants.push(SpecConstant { name: name.into(), id, default, span: self.span });
        Ok(())
    }

    fn inline_instruction(&mut self, line: &mut Line) -> Result<()> {
        next_entry(line, self.module.inline_instructions.len())?;
        line.expect("opcode")?;
        let instruction =
            SpirvInstruction { opcode: line.number()?, set: line.eat("of").then(|| line.name()).transpose()? };
        line.expect("(")?;
        let literals =
            line.list(")", |line| if line.eat("literal") { Ok(true) } else { line.expect("id").map(|()| false) })?;
        let attributes = SpirvAttributes::default();
        self.module.inline_instructions.push(InlineInstruction { instruction, literals, attributes });
        Ok(())
    }

    fn global(&mut self, line: &mut Line) -> Result<()> {
        line.expect(&self.module.globals.len().to_string())?;
        let space = Space::read(line)?;
        let (name, ty) = self.declared.typed_name(line, &mut self.module.pool)?;
        let kind = if line.eat("=") {
            GlobalKind::Variable { initializer: Some(constant_of_type(line, &mut self.module.pool, ty)?) }
        } else if line.eat(":") {
            GlobalKind::Varying(Box::new(self.varying(line, space)?))
        } else if line.eat("spirv") {
            GlobalKind::Spirv { builtin: None, attributes: Box::default() }
        } else if space == Space::Resource {
            GlobalKind::Resource(Box::default())
        } else {
            GlobalKind::Variable { initializer: None }
        };
        self.module.add_global(Global { name: name.into(), space, ty, kind, span: self.span });
        Ok(())
    }

    fn varying(&self, line: &mut Line, space: Space) -> Result<Varying> {
        let semantic = Semantic { text: line.name()?, span: self.span };
        line.expect("[")?;
        Ok(Varying {
            direction: if space == Space::Input { Direction::Input } else { Direction::Output },
            signature: Signature::Main,
            semantic,
            indices: line.list("]", Line::number)?,
            inherits_semantic: false,
            is_parameter: false,
            per_vertex: false,
            matrix: None,
            normalization: Default::default(),
            interpolation: Default::default(),
            inherits_interpolation: false,
            precise: false,
            stream: 0,
            vulkan: Default::default(),
        })
    }

    fn function(&mut self, line: &mut Line) -> Result<()> {
        let linkage = Linkage::read(line)?;
        line.expect("function")?;
        let mut function = Function { linkage, ..Function::new(line.name()?, self.span) };
        line.expect("(")?;
        function.parameters = line.list(")", |line| self.declared.ty(line, &mut self.module.pool))?.into();
        if line.eat("->") {
            function.result = self.declared.ty(line, &mut self.module.pool)?;
        }
        self.values.clear();
        self.module.add_function(function);
        Ok(())
    }

    fn instruction(&mut self, line: &mut Line) -> Result<()> {
        let (mut name, mut ty) = (None, Type::VOID);
        if line.eat("%") {
            name = Some(line.name()?);
            if line.eat(":") {
                ty = self.declared.ty(line, &mut self.module.pool)?;
            }
            line.expect("=")?;
        }
        let (precise, op) = (line.eat("precise"), Op::read(line)?);
        let mut args = Vec::new();
        while if args.is_empty() { !line.is_over() } else { line.eat(",") } {
            args.push(self.operand(line)?);
        }
        if matches!(op, Op::Image { .. }) {
            args = ImageOperands::from_args(&args).to_args().into();
        }
        let function = self.module.functions.last_mut().ok_or("an instruction must be in a function")?;
        let value = function.push(op, ty, &args, self.span, precise);
        match name.and_then(|name| self.values.insert(name, value)) {
            Some(_) => Err("this value is defined twice".into()),
            None => Ok(()),
        }
    }

    fn operand(&mut self, line: &mut Line) -> Result<Value> {
        let before = *line;
        if line.eat("%") {
            self.values.get(line.word()).map_or_else(|| before.lacks("an earlier value"), |&value| Ok(value))
        } else if line.eat("@") {
            let id = GlobalId(line.number()?);
            let is_declared = id.index() < self.module.globals.len();
            if is_declared { Ok(self.module.address_of(id)) } else { before.lacks("a declared global") }
        } else if line.eat("_") {
            Ok(Value::NONE)
        } else {
            self.declared.constant(line, &mut self.module.pool)
        }
    }
}
