//! Reads LLVM 3.7 assembly into the form that bitcode is read into. Debug information is passed over.
//!
//! Any name may be used before it is defined, so the text is read twice. The first time only numbers everything.

mod body;
mod lexer;
mod value;

use rustc_hash::FxHashMap;

use crate::read::records::Record;
use crate::read::{Definition, Global, Item};
use crate::{ParsedModule, Type, TypeKind, ValueId};
pub(crate) use body::Body;
use lexer::Token;

type Parsed<T> = Result<T, String>;

/// How deep types, constants and metadata may nest.
const DEEPEST: u32 = 64;

#[derive(Default)]
struct Parser {
    tokens: Vec<(Token, usize)>,
    next: usize,
    depth: u32,
    is_numbering: bool,
    module: ParsedModule,
    /// Where the definition of each named type starts.
    type_definitions: FxHashMap<String, usize>,
    named_types: FxHashMap<String, Type>,
    types: FxHashMap<TypeKind, Type>,
    globals: FxHashMap<String, ValueId>,
    constants: FxHashMap<(Type, crate::Constant), ValueId>,
    nodes: FxHashMap<String, u64>,
    attribute_groups: FxHashMap<String, String>,
    /// For each function, the position of each local among its values, and of each label among its blocks.
    locals: FxHashMap<ValueId, FxHashMap<String, u64>>,
    function: ValueId,
}

impl ParsedModule {
    /// An error starts with its line number.
    pub fn parse(text: &str) -> Result<ParsedModule, String> {
        let tokens = lexer::tokens(text).map_err(|line| format!("{line}: a string is not closed"))?;
        let mut parser = Parser { tokens, ..Parser::default() };
        for (at, three) in parser.tokens.windows(3).enumerate() {
            if let [(Token::Local(name), _), (Token::Mark('='), _), (Token::Word(word), _)] = three
                && word == "type"
            {
                parser.type_definitions.insert(name.clone(), at + 3);
            }
        }
        for is_numbering in [true, false] {
            (parser.next, parser.is_numbering, parser.module.named) = (0, is_numbering, Vec::new());
            while parser.next < parser.tokens.len() {
                parser.statement().map_err(|message| format!("{}: {message}", parser.line()))?;
            }
        }
        Ok(parser.module)
    }
}

impl Parser {
    fn line(&self) -> usize {
        self.tokens.get(self.next.saturating_sub(1)).or(self.tokens.last()).map_or(1, |token| token.1)
    }

    fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.next).map(|token| &token.0)
    }

    fn take(&mut self) -> Parsed<Token> {
        let token = self.peek().cloned().ok_or("the text ends too soon")?;
        self.next += 1;
        Ok(token)
    }

    /// Takes a word or a mark, if it is next.
    fn eat(&mut self, text: &str) -> bool {
        let is_next = match self.peek() {
            Some(Token::Word(word)) => word == text,
            Some(&Token::Mark(mark)) => text.chars().eq([mark]),
            _ => false,
        };
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(format!("expected '{text}'")) }
    }

    fn word(&mut self) -> Parsed<String> {
        if let Token::Word(word) = self.take()? { Ok(word) } else { Err("expected a word or a number".into()) }
    }

    fn number<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        self.word()?.parse().map_err(|_| "expected a number".into())
    }

    fn skip_line(&mut self) {
        let line = self.line();
        self.next += self.tokens[self.next..].iter().take_while(|token| token.1 == line).count();
    }

    /// Items with commas between them, and then `close`.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(self.nested(&mut item)?);
        }
        Ok(items)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        let parsed = if self.depth > DEEPEST { Err("this is nested too deeply".into()) } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    fn statement(&mut self) -> Parsed<()> {
        match self.take()? {
            Token::Word(word) if word == "define" || word == "declare" => return self.function(word == "define"),
            Token::Word(word) if word == "attributes" => return self.attribute_group(),
            Token::Word(word) if word == "target" => {}
            Token::Local(name) if self.type_definitions.contains_key(&name) => {}
            Token::Global(name) => self.variable(name)?,
            Token::Metadata(name) => self.metadata_definition(name)?,
            _ => return Err("expected a type, a variable, a function or metadata".into()),
        }
        self.skip_line();
        Ok(())
    }

    fn global_id(&mut self, name: String) -> Parsed<ValueId> {
        if self.is_numbering && !self.globals.contains_key(&name) {
            self.globals.insert(name.clone(), self.module.values.len() as ValueId);
            self.module.values.push(Global { ty: Type(0), definition: Definition::Constant(crate::Constant::Unknown) });
        }
        let id = self.globals.get(&name).filter(|id| self.is_numbering || self.module.names.contains_key(id));
        id.copied().ok_or(format!("'@{name}' is not defined"))
    }

    /// `fields` are those of the bitcode's record for it.
    fn define(
        &mut self,
        name: String,
        ty: Type,
        fields: Vec<u64>,
        definition: impl Fn(usize) -> Definition,
    ) -> Parsed<ValueId> {
        let id = self.global_id(name.clone())?;
        self.module.values[id as usize] = Global { ty, definition: definition(self.module.root.records.len()) };
        self.module.root.records.push(Record { code: 0, operands: fields });
        self.module.names.insert(id, name);
        Ok(id)
    }

    fn variable(&mut self, name: String) -> Parsed<()> {
        self.expect("=")?;
        let (mut is_external, mut space) = (false, 0);
        while !self.eat("global") && !self.eat("constant") {
            match self.address_space()? {
                Some(number) => space = number,
                None => is_external |= self.word()? == "external",
            }
        }
        let ty = self.ty()?;
        let initializer = if is_external { 0 } else { self.value(ty)? + 1 };
        self.define(name, ty, vec![0, u64::from(space) << 2, initializer], Definition::Variable).map(drop)
    }

    fn function(&mut self, is_defined: bool) -> Parsed<()> {
        let is_internal = self.eat("internal") || self.eat("private");
        let result = self.attributed_type()?;
        let Token::Global(name) = self.take()? else { return Err("expected a function's name".into()) };
        self.expect("(")?;
        let parameters = self.list(")", |this| {
            let (ty, name) = (this.attributed_type()?, this.peek().cloned());
            Ok((ty, if let Some(Token::Local(name)) = name { this.take().map(|_| Some(name))? } else { None }))
        })?;
        let ty = self.intern(TypeKind::Function { result, parameters: parameters.iter().map(|it| it.0).collect() });
        let fields = vec![0, 0, (!is_defined).into(), is_internal.into(), 0];
        let id = self.define(name, ty, fields, |record| Definition::Function(record, is_defined.then_some(0)))?;
        let _ = self.eat("unnamed_addr");
        let group = if self.eat("#") { self.word()? } else { String::new() };
        self.skip_line();
        if is_defined {
            let attributes = self.attribute_groups.get(&group).cloned().unwrap_or_default();
            let body = self.body(id, parameters.into_iter().map(|it| it.1), attributes)?;
            self.module.parsed_bodies.insert(id, body);
        }
        Ok(())
    }

    fn attribute_group(&mut self) -> Parsed<()> {
        self.expect("#")?;
        let (number, mut text) = (self.word()?, String::new());
        self.expect("=").and_then(|()| self.expect("{"))?;
        while !self.eat("}") {
            match self.take()? {
                Token::Text(word) => text += &format!("\"{word}\""),
                Token::Mark(mark) => text.push(mark),
                _ => {}
            }
        }
        self.attribute_groups.insert(number, text);
        Ok(())
    }

    fn add_item(&mut self, item: Item) -> u64 {
        self.module.items.push(item);
        self.module.items.len() as u64 - 1
    }

    fn node_id(&mut self, name: String) -> u64 {
        let known = self.nodes.get(&name).copied();
        let id = known.unwrap_or_else(|| self.add_item(Item::Debug { code: 0, fields: Vec::new() }));
        *self.nodes.entry(name).or_insert(id)
    }

    fn metadata_definition(&mut self, name: String) -> Parsed<()> {
        self.expect("=")?;
        let distinct = self.eat("distinct");
        if !self.eat("!") {
            return Ok(());
        }
        self.expect("{")?;
        let operands = self.list("}", Self::metadata)?;
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            let id = self.node_id(name);
            self.module.items[id as usize] = Item::Node { operands, distinct };
        } else {
            self.module.named.push((name, operands.into_iter().filter_map(|it| it.checked_sub(1)).collect()));
        }
        Ok(())
    }

    /// An operand, numbered from one.
    fn metadata(&mut self) -> Parsed<u64> {
        let item = if self.eat("null") {
            return Ok(0);
        } else if let Some(Token::Metadata(name)) = self.peek().cloned() {
            self.next += 1;
            return Ok(self.node_id(name) + 1);
        } else if !self.eat("!") {
            Item::Value(self.typed_value()?.1)
        } else if let Token::Text(text) = self.take()? {
            Item::Text(text)
        } else {
            Item::Node { operands: self.list("}", Self::metadata)?, distinct: false }
        };
        Ok(self.add_item(item) + 1)
    }
}
