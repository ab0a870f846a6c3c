use anstyle::{RgbColor, Style};
use wensity_proto::JsonEnum;
use wensity_proto::v1::{
    self, ContrastPair, ExportThemeRequest, Failure, OverlayThemeRequest, Palette,
    ResolveThemeRequest, ResolvedTheme, SetThemeRequest, ThemeReport, ValidateThemeRequest,
};

use crate::args::ChangeFlags;
use crate::output::Exit;
use crate::render::{BOLD, DIM, GREEN, PLAIN, Page, RED, counted};
use crate::session::Session;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Show a theme's tokens and the contrast of its pairs
    Show(OneTheme),
    /// Check contrast against WCAG 2, and exit with 1 on a violation
    Check {
        /// The theme to check [default: each that the stylesheet defines]
        #[arg(long)]
        theme: Option<Theme>,
        /// Check as if the token had this colour, in the light theme unless --theme is given; may be repeated
        #[arg(long = "with", value_name = "TOKEN=COLOR", value_parser = token_and_color)]
        overlay: Vec<(String, String)>,
    },
    /// Build a light and a dark palette that pass the check around a brand colour
    Set {
        /// Any opaque CSS colour, such as '#7c3aed'
        #[arg(long, value_name = "COLOR")]
        brand: String,
        #[command(flatten)]
        change: ChangeFlags,
    },
    /// Print a theme's tokens as DTCG JSON
    Export(OneTheme),
}

#[derive(clap::Args)]
pub(crate) struct OneTheme {
    /// The theme to read
    #[arg(long, default_value = "light")]
    theme: Theme,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Theme {
    Light = v1::Theme::Light as isize,
    Dark = v1::Theme::Dark as isize,
    HighContrast = v1::Theme::HighContrast as isize,
}

pub(crate) async fn run(command: Command, session: &Session) -> Result<Exit, Failure> {
    let output = session.output;
    match command {
        Command::Show(OneTheme { theme }) => {
            let resolved = session.call(ResolveThemeRequest { theme: theme as i32 }).await?;
            output.data(&resolved, |page| draw_theme(page, &resolved));
            output.warnings(&resolved.warnings);
            Ok(Exit::Done)
        }
        Command::Set { brand, change } => {
            session.change(&change, SetThemeRequest { options: change.options(), brand }).await
        }
        Command::Check { theme, overlay } => {
            let report = if overlay.is_empty() {
                let theme = theme.map_or(0, |theme| theme as i32);
                session.call(ValidateThemeRequest { theme, candidate: None }).await?
            } else {
                let theme = theme.unwrap_or(Theme::Light) as i32;
                let candidate = Some(Palette { colors: overlay.into_iter().collect() });
                session.call(OverlayThemeRequest { theme, candidate }).await?
            };
            output.data(&report, |page| draw_report(page, &report, output.is_verbose()));
            output.warnings(&report.warnings);
            Ok(if report.pass { Exit::Done } else { Exit::Failed })
        }
        Command::Export(OneTheme { theme }) => {
            let mut export = session.call(ExportThemeRequest { theme: theme as i32 }).await?;
            let document = export.tokens.as_ref().map(v1::Json::value).unwrap_or_default();
            output.data(&export, |page| page.block("", PLAIN, &format!("{document:#}")));
            if !export.skipped.is_empty() {
                let names = export.skipped.join(", ");
                export
                    .warnings
                    .push(format!("left out, as DTCG cannot hold their values: {names}"));
            }
            output.warnings(&export.warnings);
            Ok(Exit::Done)
        }
    }
}

fn token_and_color(text: &str) -> Result<(String, String), &'static str> {
    let (token, color) = text.split_once('=').ok_or("write it like `primary=#7c3aed`")?;
    Ok((token.trim().to_owned(), color.to_owned()))
}

fn draw_theme(page: &mut Page, resolved: &ResolvedTheme) {
    let title = format!("The {} theme of {}", resolved.theme().json_name(), resolved.stylesheet);
    page.styled(BOLD, title).end();
    page.gap();
    let tokens = resolved.tokens.iter().filter(|token| !token.mapping);
    let width = column_width(tokens.clone().map(|token| token.name.len()));
    for token in tokens {
        page.text("  ").styled(PLAIN.bg_color(rgb(token.hex())), "    ").text(" ");
        page.column(PLAIN, &token.name, width).styled(DIM, &token.value).end();
    }
    page.gap();
    draw_pairs(page, &resolved.checked.iter().collect::<Vec<_>>());
}

fn draw_report(page: &mut Page, report: &ThemeReport, is_verbose: bool) {
    for theme in &report.themes {
        let pairs: Vec<_> =
            report.checked.iter().filter(|it| it.theme().json_name() == theme).collect();
        let passing = pairs.iter().filter(|pair| pair.pass).count();
        page.styled(BOLD, theme)
            .text(format!(": {passing} of {} pass", counted(pairs.len(), "pair")))
            .end();
        if is_verbose {
            draw_pairs(page, &pairs);
        }
        for violation in report.violations.iter().filter(|it| it.theme().json_name() == theme) {
            page.text("  ").column(RED, &violation.rule, 15).text(&violation.message).end();
        }
    }
    if !report.unchecked.is_empty() {
        page.gap();
        page.styled(DIM, format!("In no pair, so not checked: {}", report.unchecked.join(", ")))
            .end();
    }
}

fn draw_pairs(page: &mut Page, pairs: &[&ContrastPair]) {
    let label = |pair: &ContrastPair| pair.tokens.join(" on ");
    let width = column_width(pairs.iter().map(|pair| label(pair).len()));
    for pair in pairs {
        let color = |index: usize| rgb(pair.colors.get(index)?);
        let sample = Style::new().fg_color(color(0)).bg_color(color(1));
        let (style, verdict) = if pair.pass { (GREEN, "passes") } else { (RED, "fails") };
        page.text("  ").styled(sample, " Aa ").text(" ").column(PLAIN, &label(pair), width);
        page.text(format!("{:>5.2}  ", pair.ratio));
        page.styled(style, format!("{verdict} {:.1}", pair.minimum)).end();
    }
}

/// One very long name does not push every other line out.
fn column_width(lengths: impl Iterator<Item = usize>) -> usize {
    lengths.filter(|length| *length <= 80).max().unwrap_or_default() + 2
}

/// A terminal has no translucency, so a colour with alpha gets no swatch.
fn rgb(hex: &str) -> Option<anstyle::Color> {
    let digits = hex.strip_prefix('#').filter(|digits| digits.len() == 6)?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(RgbColor(red, green, blue).into())
}
