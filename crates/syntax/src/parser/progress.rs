//! The parser between two namespace-level declarations, as a value.

use super::*;
use crate::ast::Extent;

/// How many tokens after a declaration the parser may have looked at.
const LOOKAHEAD: usize = 4;

/// The tree of a file's first few declarations. A copy can go on with any tokens that start the same way.
#[derive(Clone)]
pub struct Parsing {
    ast: Ast,
    names: Names,
    position: usize,
    /// What `#pragma pack_matrix` last said.
    packs_rows: Option<bool>,
}

impl Parsing {
    /// Before the first of about this many tokens.
    pub fn new(tokens: usize, dialect: Dialect) -> Parsing {
        Parsing { ast: Ast::with_room_for(tokens), names: Names::new(dialect), position: 0, packs_rows: None }
    }

    /// The same, to go on with. This is of no use until it has [taken back](Self::take_back) the tree.
    pub fn lend(&mut self) -> (Parsing, Extent) {
        let (ast, extent) = self.ast.lend();
        (Parsing { ast, names: self.names.clone(), ..*self }, extent)
    }

    pub fn take_back(&mut self, ast: Ast, extent: Extent) {
        self.ast.take_back(ast, extent);
    }

    /// How many tokens are in the tree.
    pub fn position(&self) -> usize {
        self.position
    }

    /// How many tokens the tree depends on, if it has no errors.
    pub fn reach(&self) -> usize {
        self.position + 2 * LOOKAHEAD
    }

    pub fn declaration_count(&self) -> usize {
        self.ast.declarations.len()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.ast.bytes() + self.names.bytes()
    }

    /// Parses the declarations that seem to end within the first `count` tokens of the file. `rest` has the tokens from
    /// [`Self::position`] on.
    pub fn advance(self, count: usize, rest: &[Token], interner: &mut Interner) -> Parsing {
        let (mut depth, mut end) = (0, self.position);
        for (position, token) in (self.position..count.saturating_sub(3 * LOOKAHEAD)).zip(rest) {
            depth += i32::from(token.kind == TokenKind::LeftBrace) - i32::from(token.kind == TokenKind::RightBrace);
            if depth == 0 && matches!(token.kind, TokenKind::Semicolon | TokenKind::RightBrace) {
                end = position + 1;
            }
        }
        self.parse_until(end, rest, interner)
    }

    /// Parses the tokens from [`Self::position`] on, which end in [`TokenKind::End`].
    pub fn finish(self, rest: &[Token], interner: &mut Interner) -> Ast {
        self.parse_until(usize::MAX, rest, interner).ast
    }

    /// Stops before the first declaration that starts at or after `end`.
    fn parse_until(mut self, end: usize, rest: &[Token], interner: &mut Interner) -> Parsing {
        let ((tokens, pragmas), earlier_expressions) = (split_pragmas(rest), self.ast.expression_count());
        let Some(&token) = tokens.first() else { return self };
        self.names.cover(interner.count());
        let mut parser = Parser {
            tokens: &tokens,
            position: 0,
            token,
            keyword: Keyword::None,
            pragmas,
            first_packs_rows: self.packs_rows,
            year: self.names.year(),
            names: self.names,
            interner,
            ast: self.ast,
            open_statements: Vec::new(),
            recent_numbers: [(Symbol::EMPTY, ExpressionKind::Omitted); RECENT_NUMBERS],
            depth: 0,
            in_template_arguments: false,
            open_templates: 0,
            declaring: Symbol::EMPTY,
        };
        parser.seek(0);
        let position = |parser: &Parser| self.position + parser.position + parser.pragmas_passed();
        while !parser.at(TokenKind::End) && position(&parser) < end {
            let declaration = parser.recovering_declaration(declaration::Place::Namespace);
            parser.ast.declarations.push(declaration);
        }
        parser.finish_marks(earlier_expressions);
        Parsing { position: position(&parser), packs_rows: parser.packs_rows(), ast: parser.ast, names: parser.names }
    }
}
