//! State subobjects, which are declared like variables.

use super::variable::Declared;
use super::*;
use crate::builtin::names::SubobjectType;

use hlslc_interface::{Subobject, SubobjectKind};

impl Checker<'_> {
    pub(super) fn subobject(&mut self, ty: SubobjectType, declared: &Declared) -> Checked<()> {
        let (name, ast) = (declared.syntax.name, self.ast);
        let items = match declared.syntax.initializer.map(|initializer| ast[initializer].kind) {
            _ if self.in_function() || self.types.is_aggregate(declared.ty) => {
                return self.fail(name.span, "a subobject must be one global variable");
            }
            Some(ast::ExpressionKind::InitializerList(items)) => &ast[items],
            _ => return self.fail_on_name(name, "the subobject {} needs a list in braces"),
        };
        let Some(kind) = self.subobject_kind(ty, items)? else {
            return self.fail(name.span, format!("wrong number of values for a {ty:?}"));
        };
        self.declare(name, Entity::Unsupported("the host, as a subobject"))?;
        let subobject = Subobject { name: self.text(name.symbol).to_owned(), kind, span: name.span };
        self.program.subobjects.push(subobject);
        Ok(())
    }

    fn subobject_kind(&mut self, ty: SubobjectType, items: &[ast::Expression]) -> Checked<Option<SubobjectKind>> {
        const WHAT: &str = "this part of a subobject";
        Ok(Some(match (ty, items) {
            (SubobjectType::StateObjectConfig, [flags]) => {
                SubobjectKind::StateObjectConfig { flags: self.unsigned_constant(flags, WHAT)? }
            }
            (SubobjectType::GlobalRootSignature, [text]) => {
                SubobjectKind::GlobalRootSignature { text: self.string_constant(text, WHAT)? }
            }
            (SubobjectType::LocalRootSignature, [text]) => {
                SubobjectKind::LocalRootSignature { text: self.string_constant(text, WHAT)? }
            }
            (SubobjectType::SubobjectToExportsAssociation, [subobject, exports]) => {
                SubobjectKind::SubobjectToExportsAssociation {
                    subobject: self.string_constant(subobject, WHAT)?,
                    exports: self
                        .string_constant(exports, WHAT)?
                        .split(';')
                        .filter(|name| !name.is_empty())
                        .map(String::from)
                        .collect(),
                }
            }
            (SubobjectType::RaytracingShaderConfig, [payload, attributes]) => SubobjectKind::RaytracingShaderConfig {
                max_payload_bytes: self.unsigned_constant(payload, WHAT)?,
                max_attribute_bytes: self.unsigned_constant(attributes, WHAT)?,
            },
            (SubobjectType::RaytracingPipelineConfig, [depth]) => {
                SubobjectKind::RaytracingPipelineConfig { max_recursion: self.unsigned_constant(depth, WHAT)? }
            }
            (SubobjectType::RaytracingPipelineConfig1, [depth, flags]) => SubobjectKind::RaytracingPipelineConfig1 {
                max_recursion: self.unsigned_constant(depth, WHAT)?,
                flags: self.unsigned_constant(flags, WHAT)?,
            },
            (SubobjectType::TriangleHitGroup, [any_hit, closest_hit]) => SubobjectKind::TriangleHitGroup {
                any_hit: self.string_constant(any_hit, WHAT)?,
                closest_hit: self.string_constant(closest_hit, WHAT)?,
            },
            (SubobjectType::ProceduralPrimitiveHitGroup, [any_hit, closest_hit, intersection]) => {
                SubobjectKind::ProceduralHitGroup {
                    any_hit: self.string_constant(any_hit, WHAT)?,
                    closest_hit: self.string_constant(closest_hit, WHAT)?,
                    intersection: self.string_constant(intersection, WHAT)?,
                }
            }
            _ => return Ok(None),
        }))
    }
}
