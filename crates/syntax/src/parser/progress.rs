//! The parser between two namespace-level declarations, as a value.

use super::*;
use crate::ast::Extent;

/// How many tokens after a declaration the parser may have looked at.
const LOOKAHEAD: usize = 4;

/// The tree of a file, which can go back to a stop and on with any tokens that are the same up to there.
#[derive(Clone)]
pub struct Parsing {
    ast: Ast,
    names: Names,
    stops: Vec<Stop>,
}

/// A place after a namespace-level declaration, with no error before it.
#[derive(Clone)]
pub struct Stop {
    /// How many tokens are in the tree.
    pub position: usize,
    /// How many the tree depends on.
    pub reach: usize,
    extent: Extent,
    declared_names: usize,
    /// What `#pragma pack_matrix` last said.
    packs_rows: Option<bool>,
}

impl Stop {
    pub fn declaration_count(&self) -> usize {
        self.extent.declarations
    }
}

impl Parsing {
    /// Before the first of about this many tokens.
    pub fn new(tokens: usize, dialect: Dialect) -> Parsing {
        Parsing { ast: Ast::with_room_for(tokens), names: Names::new(dialect), stops: Vec::new() }
    }

    pub fn ast(&self) -> &Ast {
        &self.ast
    }

    pub fn into_ast(self) -> Ast {
        self.ast
    }

    pub fn stops(&self) -> &[Stop] {
        &self.stops
    }

    /// Goes back to a stop, and forgets the later ones.
    pub fn go_back(&mut self, stop: usize) {
        self.stops.truncate(stop + 1);
        self.ast.truncate(&self.stops[stop].extent);
        self.names.keep_declared(self.stops[stop].declared_names);
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.ast.bytes() + self.names.bytes() + size_of_val(&*self.stops)
    }

    /// Parses the tokens after its last stop, which end in [`TokenKind::End`]. It stops again after every `spacing` tokens
    /// or so, and at the end.
    pub fn finish(mut self, rest: &[Token], spacing: usize, interner: &mut Interner) -> Parsing {
        let (start, packs_rows) = self.stops.last().map_or((0, None), |stop| (stop.position, stop.packs_rows));
        let (tokens, pragmas) = split_pragmas(rest);
        let Some(&token) = tokens.first() else { return self };
        self.names.cover(interner.count());
        let mut parser = Parser {
            tokens: &tokens,
            position: 0,
            token,
            keyword: Keyword::None,
            pragmas,
            first_packs_rows: packs_rows,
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
        let (mut stopped_at, mut earlier_expressions) = (0, parser.ast.expression_count());
        while !parser.at(TokenKind::End) {
            let declaration = parser.recovering_declaration(declaration::Place::Namespace);
            parser.ast.declarations.push(declaration);
            if parser.position - stopped_at >= spacing || parser.at(TokenKind::End) {
                parser.finish_marks(earlier_expressions);
                (stopped_at, earlier_expressions) = (parser.position, parser.ast.expression_count());
                let position = start + parser.position + parser.pragmas_passed();
                self.stops.extend(parser.ast.errors.is_empty().then(|| Stop {
                    position,
                    reach: (position + 2 * LOOKAHEAD).min(start + rest.len()),
                    extent: parser.ast.extent(),
                    declared_names: parser.names.declared_count(),
                    packs_rows: parser.packs_rows(),
                }));
            }
        }
        Parsing { ast: parser.ast, names: parser.names, stops: self.stops }
    }
}
