//! What each stylesheet defines before the items' CSS joins it.

use std::collections::HashMap;
use std::rc::Rc;

use camino::Utf8PathBuf;
use wensity_base::Result;
use wensity_source::css::Definitions;

use super::Job;
use super::imported::imported_texts;
use super::pieces::Keyed;
use super::style_removal::Pieces;
use crate::builder::PlanBuilder;

#[derive(Default)]
pub(super) struct Existing(HashMap<Utf8PathBuf, Definitions>);

impl Existing {
    /// Those of the stylesheet that gets the item's CSS, and of the files that it imports.
    pub(super) fn definitions(
        &mut self,
        plan: &PlanBuilder<'_>,
        job: &Job<'_>,
    ) -> Result<&Definitions> {
        let path = &job.item.package.layout.css;
        if !self.0.contains_key(path) {
            let text = plan.draft.text(path)?.unwrap_or_default();
            let imported = imported_texts(plan, path, &text)?;
            let imported: Vec<&str> = imported.iter().map(String::as_str).collect();
            self.0.insert(path.clone(), Definitions::of(&text, &imported));
        }
        Ok(&self.0[path])
    }

    /// `wanted`, without the new pieces that would override the user's own way of setting a variable.
    pub(super) fn without_needless(
        &mut self,
        plan: &PlanBuilder<'_>,
        job: &Job<'_>,
        wanted: &Rc<Vec<Keyed>>,
        recorded: &Pieces,
    ) -> Result<Rc<Vec<Keyed>>> {
        let definitions = self.definitions(plan, job)?;
        let is_needless = |(key, piece): &Keyed| {
            let brought = recorded.values().map(|it| &it.brought.piece);
            let of_item = wanted.iter().map(|(_, piece)| piece).chain(brought);
            !recorded.contains_key(key) && definitions.makes_needless(key, piece, of_item)
        };
        if !wanted.iter().any(is_needless) {
            return Ok(wanted.clone());
        }
        Ok(Rc::new(wanted.iter().filter(|it| !is_needless(it)).cloned().collect()))
    }
}
