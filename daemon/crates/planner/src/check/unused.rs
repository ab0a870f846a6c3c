//! Imports that nothing uses, which fail the build of a project whose tsconfig forbids them, as Vite's does.

use wensity_base::RelPath;

use super::{Cause, Checker, Fault};

impl Checker<'_> {
    pub(super) fn unused_import_faults(&mut self, path: &RelPath) -> Vec<Fault> {
        let draft = &self.snapshot.draft;
        let file = draft.absolute(path);
        let script =
            matches!(file.extension(), Some("ts" | "tsx")).then(|| self.script(&file)).flatten();
        let survey = script.as_ref().and_then(|script| script.survey.as_ref().ok());
        let Some(survey) = survey.filter(|it| !it.unused_imports.is_empty()) else {
            return Vec::new();
        };
        let project = self.project_of(&file);
        let scripts = project.package.manifest["scripts"].as_object().into_iter().flatten();
        let runs_compiler = project.framework.is_next()
            || scripts.filter_map(|(_, script)| script.as_str()).any(|it| it.contains("tsc"));
        let strict = project.tsconfigs.iter().filter(|_| runs_compiler).find_map(|tsconfig| {
            let options = draft.json(tsconfig).ok()??["compilerOptions"].take();
            (options["noUnusedLocals"] == true).then_some((tsconfig, options))
        });
        let Some((tsconfig, options)) = strict else { return Vec::new() };
        // In any other mode, TypeScript takes a tag for a use of `React`.
        let needs_no_react = options["jsx"].as_str().is_some_and(|it| it.starts_with("react-jsx"));
        let unused =
            survey.unused_imports.iter().filter(|(name, _)| needs_no_react || name != "React");
        let faults = unused.map(|(name, line)| {
            let cause = Cause::UnusedImport { tsconfig: tsconfig.clone() };
            Fault::new(path, *line, cause, format!("`{name}`")).certain()
        });
        faults.collect()
    }
}
