//! Where long vectors, hit objects and the objects of work graphs cannot be.

use super::*;
use crate::tree::{Global, Storage};

impl Checker<'_> {
    /// The first type that passes `test`, among a type and all that its arrays and fields hold.
    fn held(&self, ty: TypeId, test: fn(Kind) -> bool) -> Option<TypeId> {
        let ty = self.types.innermost(ty);
        match self.types.kind(ty) {
            Kind::Struct(id) => self.program[id].fields.iter().find_map(|field| self.held(field.ty, test)),
            kind => test(kind).then_some(ty),
        }
    }

    fn forbid(&mut self, held: Option<TypeId>, span: Span, place: &str) -> Checked<()> {
        held.map_or(Ok(()), |ty| self.fail_on_type(span, &format!("{{}} cannot be in {place}"), ty))
    }

    /// For memory that more than one thread sees.
    pub(super) fn require_shareable(&mut self, ty: TypeId, span: Span, place: &str) -> Checked<()> {
        let is_own = |kind| matches!(kind, Kind::HitObject | Kind::Node(..));
        self.forbid(self.leaves(ty).has_objects.then(|| self.held(ty, is_own)).flatten(), span, place)
    }

    /// For what is passed between the host and a shader, or between shaders.
    pub(super) fn require_portable(&mut self, ty: TypeId, span: Span, place: &str) -> Checked<()> {
        self.require_shareable(ty, span, place)?;
        let is_long = |kind| matches!(kind, Kind::Numeric(numeric, _) if numeric.shape.is_long());
        self.forbid(self.options.is_from_model_6_9.then(|| self.held(ty, is_long)).flatten(), span, place)
    }

    pub(super) fn check_placement(&mut self, global: &Global) -> Checked<()> {
        match global.storage {
            Storage::Uniform | Storage::BufferMember(_) => self.require_portable(global.ty, global.span, "a uniform"),
            Storage::GroupShared => self.require_shareable(global.ty, global.span, "groupshared memory"),
            _ => Ok(()),
        }
    }
}
