//! The parser between two namespace-level declarations, as a value.

use super::*;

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

    /// A copy with room for about this many tokens in all.
    pub fn copy_for(&self, tokens: usize) -> Parsing {
        let mut ast = Ast::with_room_for(tokens);
        ast.copy_from(&self.ast);
        Parsing { ast, names: self.names.clone(), ..*self }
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

    /// Parses the declarations that seem to end within `start`, which is the beginning of `tokens`.
    pub fn advance(self, start: &[Token], tokens: &[Token], interner: &mut Interner) -> Parsing {
        let (mut depth, mut end) = (0, self.position);
        let within = &start[..start.len().saturating_sub(3 * LOOKAHEAD)];
        for (position, token) in within.iter().enumerate().skip(self.position) {
            depth += i32::from(token.kind == TokenKind::LeftBrace) - i32::from(token.kind == TokenKind::RightBrace);
            if depth == 0 && matches!(token.kind, TokenKind::Semicolon | TokenKind::RightBrace) {
                end = position + 1;
            }
        }
        self.parse_until(end, tokens, interner)
    }

    /// Parses the rest of tokens that end in [`TokenKind::End`].
    pub fn finish(self, tokens: &[Token], interner: &mut Interner) -> Ast {
        let mut ast = self.parse_until(usize::MAX, tokens, interner).ast;
        ast.marks.parenthesized.sort();
        ast
    }

    /// Stops before the first declaration that starts at or after `end`.
    fn parse_until(mut self, end: usize, tokens: &[Token], interner: &mut Interner) -> Parsing {
        let (tokens, pragmas) = split_pragmas(&tokens[self.position..]);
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
        Parsing { position: position(&parser), packs_rows: parser.packs_rows(), ast: parser.ast, names: parser.names }
    }
}
