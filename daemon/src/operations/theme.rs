//! The project's design tokens and their contrast. All of it works offline.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use wensity_base::{Code, Error, Result, suggest};
use wensity_planner::{Context, declared_pairs, read_sheet, used_pairs};
use wensity_project::record::StoredRecord;
use wensity_project::{Draft, Family, Project};
use wensity_proto::v1::{
    self, ContrastPair, ExportThemeRequest, Json, OverlayThemeRequest, ResolveThemeRequest,
    ResolvedTheme, ResolvedToken, ThemeExport, ThemeReport, ThemeToken, ThemeTokens,
    ThemeTokensRequest, ThemeViolation, ValidateThemeRequest,
};
use wensity_theme::{Measured, Pair, Sheet, Theme, Tokens, UsedPairs};

use crate::call::{Call, blocking};
use crate::scope::Reader;

/// A project with its stylesheet.
struct Styled<'a> {
    draft: Draft<'a>,
    project: Project,
    stylesheet: String,
    sheet: Sheet,
}

impl<'a> Styled<'a> {
    fn read(context: &Context<'a>) -> Result<Self> {
        let draft = Draft::new(context.files, context.location);
        let project = Project::read(&draft, &context.location.dir)?;
        let path = project.layout(&draft, Family::of(Some(project.default_registry()))).css;
        let stylesheet = draft.shown(&path);
        let mut sheet = read_sheet(&draft, &project, &path)?;
        if !draft.is_file(&path) {
            let hint = "name the stylesheet as `tailwind.css` in `wensity.json`";
            sheet.warnings.push(format!("there is no `{stylesheet}`; {hint}"));
        }
        Ok(Self { draft, project, stylesheet, sheet })
    }

    fn resolve(&self, themes: &[Theme]) -> Result<Vec<Tokens>> {
        themes.iter().map(|theme| self.sheet.tokens(*theme)).collect()
    }

    /// Checks the conventional pairs, the declared ones, and those in the components' classes.
    fn report(self, themes: &[Tokens]) -> Result<ThemeReport> {
        let used = used_pairs(&self.draft, &self.project);
        let mut report = report(themes, &declared_pairs(&self.project)?, &used);
        report.warnings.extend(self.sheet.warnings_for(themes));
        Ok(ThemeReport { stylesheet: Some(self.stylesheet), ..report })
    }

    /// The installed items that read each token.
    fn readers(&self, themes: &[Tokens]) -> Result<HashMap<String, BTreeSet<String>>> {
        let mut readers: HashMap<_, BTreeSet<_>> = HashMap::new();
        for (id, item) in StoredRecord::read(&self.draft)?.record.items(&self.draft.location.key())
        {
            for path in item.files.keys() {
                let source = self.draft.read(&self.draft.absolute(path))?.unwrap_or_default();
                for name in wensity_theme::tokens_read(themes, &String::from_utf8_lossy(&source)) {
                    readers.entry(name).or_default().insert(id.to_string());
                }
            }
        }
        Ok(readers)
    }
}

async fn with_styled<T: Send + 'static>(
    call: &Call,
    work: impl FnOnce(Styled<'_>) -> Result<T> + Send + 'static,
) -> Result<T> {
    Reader::of(call).await?.read(|context| work(Styled::read(context)?)).await
}

pub(super) async fn tokens(call: Arc<Call>, request: ThemeTokensRequest) -> Result<ThemeTokens> {
    with_styled(&call, move |styled| {
        let themes = styled.resolve(&styled.sheet.themes())?;
        let names = chosen_names(&themes, request.token.as_deref())?;
        let mut readers = styled.readers(&themes)?;
        let token = |name: &&str| ThemeToken {
            name: (*name).to_owned(),
            values: themes
                .iter()
                .filter_map(|it| Some((it.theme.to_string(), it.value(name)?.to_owned())))
                .collect(),
            used_by: readers.remove(*name).into_iter().flatten().collect(),
        };
        let shown = names.iter().find(|name| **name == "primary").or(names.first());
        Ok(ThemeTokens {
            tokens: names.iter().map(token).collect(),
            example: shown.map(|name| styled.sheet.override_example(name)).unwrap_or_default(),
            themes: themes.iter().map(|tokens| tokens.theme.to_string()).collect(),
            warnings: styled.sheet.warnings_for(&themes),
            stylesheet: styled.stylesheet,
        })
    })
    .await
}

/// The token that was asked for, or all but those that only hand another to Tailwind.
fn chosen_names<'a>(themes: &'a [Tokens], wanted: Option<&str>) -> Result<Vec<&'a str>> {
    let mut names: Vec<&str> = themes.iter().flat_map(Tokens::names).collect();
    let mut seen = BTreeSet::new();
    names.retain(|name| seen.insert(*name));
    let Some(wanted) =
        wanted.map(|it| it.trim().trim_start_matches("--")).filter(|it| !it.is_empty())
    else {
        names.retain(|name| !themes.iter().any(|tokens| tokens.is_mapping(name)));
        return Ok(names);
    };
    seen.get(wanted).map(|name| vec![*name]).ok_or_else(|| {
        Error::new(Code::UnknownToken, format!("the stylesheet has no token `{wanted}`"))
            .hint("leave `token` out to list them all")
            .suggesting(suggest(wanted, names))
    })
}

pub(super) async fn resolve(
    call: Arc<Call>,
    request: ResolveThemeRequest,
) -> Result<ResolvedTheme> {
    let theme = required(request.theme())?;
    with_styled(&call, move |styled| {
        let tokens = styled.sheet.tokens(theme)?;
        let token = |(name, value): (&str, &str)| ResolvedToken {
            name: name.to_owned(),
            value: value.to_owned(),
            hex: tokens.hex(name),
            mapping: tokens.is_mapping(name),
        };
        let measured = wensity_theme::measure(&tokens, &declared_pairs(&styled.project)?);
        Ok(ResolvedTheme {
            theme: request.theme,
            tokens: tokens.values().map(token).collect(),
            checked: measured.into_iter().map(|it| contrast_pair(theme, it)).collect(),
            warnings: styled.sheet.warnings_for(&[tokens]),
            stylesheet: styled.stylesheet,
        })
    })
    .await
}

pub(super) async fn export(call: Arc<Call>, request: ExportThemeRequest) -> Result<ThemeExport> {
    let theme = required(request.theme())?;
    with_styled(&call, move |styled| {
        let tokens = styled.sheet.tokens(theme)?;
        let export = wensity_theme::export(&tokens);
        Ok(ThemeExport {
            theme: request.theme,
            tokens: Some(Json::new(export.group)),
            skipped: export.skipped,
            warnings: styled.sheet.warnings_for(&[tokens]),
        })
    })
    .await
}

pub(super) async fn validate(
    call: Arc<Call>,
    request: ValidateThemeRequest,
) -> Result<ThemeReport> {
    let theme = request.theme();
    if let Some(palette) = request.candidate {
        return validate_candidate(&call, required(theme)?, palette.colors).await;
    }
    with_styled(&call, move |styled| {
        let themes =
            styled.resolve(&given(theme).map_or_else(|| styled.sheet.themes(), |it| vec![it]))?;
        styled.report(&themes)
    })
    .await
}

pub(super) async fn overlay(call: Arc<Call>, request: OverlayThemeRequest) -> Result<ThemeReport> {
    let theme = required(request.theme())?;
    let colors = request.candidate.unwrap_or_default().colors;
    with_styled(&call, move |styled| {
        let known = styled.sheet.tokens(theme)?;
        let tokens = [styled.sheet.tokens_with(theme, colors.clone())?];
        let mut report = styled.report(&tokens)?;
        for name in colors.keys().map(|name| name.trim_start_matches("--")) {
            if tokens[0].hex(name).is_none() {
                report.warnings.push(format!("`{name}` is not a colour"));
            } else if known.names().all(|it| it != name) {
                report.warnings.push(format!("the stylesheet has no token `{name}`"));
            }
        }
        Ok(report)
    })
    .await
}

/// A project, where there is one, only adds its declared pairs.
async fn validate_candidate(
    call: &Call,
    theme: Theme,
    colors: BTreeMap<String, String>,
) -> Result<ThemeReport> {
    let read_pairs = |context: &Context<'_>| {
        let draft = Draft::new(context.files, context.location);
        declared_pairs(&Project::read(&draft, &context.location.dir)?)
    };
    let declared = match Reader::of(call).await {
        Err(error) if error.code == Code::ProjectNotFound => Vec::new(),
        reader => reader?.read(read_pairs).await?,
    };
    blocking(move || {
        let colors = colors.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let tokens = Tokens::candidate(theme, colors)?;
        let strays: Vec<_> =
            tokens.non_colors().map(|name| format!("`{name}` is not a colour")).collect();
        let mut report = report(&[tokens], &declared, &UsedPairs::default());
        report.warnings.extend(strays);
        Ok(report)
    })
    .await
}

fn report(themes: &[Tokens], declared: &[Pair], used: &UsedPairs) -> ThemeReport {
    let mut report = ThemeReport::default();
    let mut unchecked = BTreeSet::new();
    let mut warnings = BTreeSet::new();
    for tokens in themes {
        let mut files = used.with_files(tokens);
        // A pair that is checked anyway keeps its kind, and needs no file to explain it.
        for measured in wensity_theme::measure(tokens, declared) {
            files.retain(|it, _| {
                (&it.foreground, &it.background)
                    != (&measured.pair.foreground, &measured.pair.background)
            });
        }
        let file_of = |names: &[String]| {
            let mut pairs =
                files.iter().filter(|(it, _)| names.iter().eq([&it.foreground, &it.background]));
            pairs.next().map(|(_, file)| (*file).to_owned())
        };
        let pairs: Vec<Pair> = declared.iter().chain(files.keys()).cloned().collect();
        let found = wensity_theme::check(tokens, &pairs);
        report.themes.push(tokens.theme.to_string());
        report.checked.extend(found.checked.into_iter().map(|measured| {
            let pair = contrast_pair(tokens.theme, measured);
            ContrastPair { used_in: file_of(&pair.tokens), ..pair }
        }));
        report.violations.extend(found.violations.into_iter().map(|violation| {
            let (suggestion_for, suggestion) =
                violation.suggestion.map(|it| (it.token, it.value)).unzip();
            let place = file_of(&violation.tokens).map(|file| format!("in `{file}`, "));
            ThemeViolation {
                rule: violation.rule.name().to_owned(),
                tokens: violation.tokens,
                expected: violation.expected,
                actual: violation.actual,
                message: place.unwrap_or_default() + &violation.message,
                theme: on_the_wire(tokens.theme).into(),
                suggestion,
                suggestion_for,
            }
        }));
        unchecked.extend(found.unchecked);
        warnings.extend(found.warnings);
    }
    let unchecked = Vec::from_iter(unchecked);
    let warnings = Vec::from_iter(warnings);
    ThemeReport { pass: report.violations.is_empty(), unchecked, warnings, ..report }
}

fn contrast_pair(theme: Theme, measured: Measured) -> ContrastPair {
    ContrastPair {
        pass: measured.passes(),
        colors: measured.seen().into(),
        kind: measured.pair.kind.name().to_owned(),
        tokens: vec![measured.pair.foreground, measured.pair.background],
        ratio: (measured.ratio * 100.0).round() / 100.0,
        minimum: measured.minimum,
        theme: on_the_wire(theme).into(),
        used_in: None,
    }
}

fn on_the_wire(theme: Theme) -> v1::Theme {
    match theme {
        Theme::Light => v1::Theme::Light,
        Theme::Dark => v1::Theme::Dark,
        Theme::HighContrast => v1::Theme::HighContrast,
    }
}

fn given(theme: v1::Theme) -> Option<Theme> {
    Theme::ALL.into_iter().find(|known| on_the_wire(*known) == theme)
}

fn required(theme: v1::Theme) -> Result<Theme> {
    given(theme).ok_or_else(|| {
        Error::new(Code::InvalidInput, "no theme was named")
            .hint("the themes are `light`, `dark` and `high-contrast`")
    })
}
