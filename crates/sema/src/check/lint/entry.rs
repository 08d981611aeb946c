//! Entry points, and functions that look like them.

use super::*;
use hlslc_interface::Stage;

impl Checker<'_> {
    pub(in crate::check) fn lint_entry(&mut self, function: FunctionId, stage: Stage) {
        let node = &self.program[function];
        if let (Stage::Vertex, Some(semantic)) = (stage, &node.result_varying.semantic)
            && semantic.name().eq_ignore_ascii_case("POSITION")
            && semantic.index() == 0
        {
            let message = format!("'{}' is an ordinary semantic; did you mean 'SV_Position'?", semantic.text);
            self.warn("dx9-deprecation", node.span, message);
        }
    }

    pub(super) fn lint_library(&mut self) {
        if self.options.profile.stage != Stage::Library {
            return;
        }
        let mut all: Vec<_> = std::mem::take(&mut self.lints.entry_attributes).into_iter().collect();
        all.retain(|(function, _)| self.program[*function].attributes.as_ref().is_none_or(|it| it.stage.is_none()));
        all.sort_by_key(|(function, _)| *function);
        for name in all.into_iter().flat_map(|(_, names)| names) {
            let message = format!("'{}' is ignored, because the function has no [shader]", self.text(name.symbol));
            self.warn("misplaced-attributes", name.span, message);
        }
    }
}
