use wensity_proto::v1::{Failure, InitRequest, InspectRequest, PresetChoice, StartRequest};

use crate::args::ChangeFlags;
use crate::output::Exit;
use crate::session::Session;
use crate::terminal::{can_prompt, choose};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("new_app").args(["template", "defaults"]).multiple(true)))]
pub(crate) struct Args {
    /// Items to install as well
    #[arg(value_name = "ITEM")]
    items: Vec<String>,
    /// The registry that bare item names mean
    #[arg(long, value_name = "@NS", conflicts_with = "ShadcnFlags")]
    registry: Option<String>,
    /// First create a new app
    #[arg(short, long, value_parser = ["vite", "next", "react-router", "start", "astro"])]
    template: Option<String>,
    /// The new app's folder; the working directory unless given
    #[arg(short, long, value_name = "DIR", requires = "new_app", value_hint = clap::ValueHint::DirPath)]
    name: Option<String>,
    /// Create a workspace, with the app in apps/web and the components in packages/ui
    #[arg(long, requires = "new_app")]
    monorepo: bool,
    #[arg(long, hide = true, conflicts_with = "monorepo")]
    no_monorepo: bool,
    /// Work the settings out again although wensity.json exists
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    shadcn: ShadcnFlags,
    #[command(flatten)]
    change: ChangeFlags,
}

/// Any of these sets the project up for shadcn. The hidden ones name the defaults, as scripts for shadcn's CLI may.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "shadcn options", about = None, long_about = None)]
struct ShadcnFlags {
    /// Use shadcn's defaults: Base UI, the preset nova, and a new Next app where there is no project
    #[arg(short, long)]
    defaults: bool,
    /// The library that the components build on
    #[arg(short, long, value_parser = ["base", "radix", "aria", "ui-sdk"])]
    base: Option<String>,
    /// A preset's name, such as nova or vega, or its code or URL
    #[arg(short, long, num_args = 0..=1, default_missing_value = "nova")]
    preset: Option<String>,
    /// Write classes for right-to-left languages too
    #[arg(long, overrides_with = "no_rtl")]
    rtl: bool,
    #[arg(long, hide = true)]
    no_rtl: bool,
    /// Give buttons the pointing hand as their cursor
    #[arg(long, overrides_with = "no_pointer")]
    pointer: bool,
    #[arg(long, hide = true)]
    no_pointer: bool,
    /// Write colours into the components' classes
    #[arg(long, overrides_with = "css_variables")]
    no_css_variables: bool,
    #[arg(long, hide = true)]
    css_variables: bool,
}

impl ShadcnFlags {
    fn choice(self) -> Option<PresetChoice> {
        let either = |on: bool, off: bool| (on || off).then_some(on);
        (self != Self::default()).then(|| PresetChoice {
            preset: self.preset.or(self.defaults.then(|| "nova".to_owned())),
            base: self.base,
            rtl: either(self.rtl, self.no_rtl),
            pointer: self.pointer,
            css_variables: either(self.css_variables, self.no_css_variables),
            only: Vec::new(),
        })
    }
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args { items, mut registry, template, name, monorepo, force, shadcn, change, .. } = args;
    let defaults = shadcn.defaults;
    let mut preset = shadcn.choice();
    let is_bare =
        preset.is_none() && registry.is_none() && template.is_none() && items.is_empty() && !force;
    if is_bare
        && can_prompt(session.output)
        && !change.yes
        && session.call(InspectRequest {}).await?.config_files.is_empty()
    {
        match choose("Choose a component library", &LIBRARIES)? {
            "@shadcn" => {
                let base = Some(choose("Choose what the components build on", &BASES)?.to_owned());
                preset = Some(PresetChoice { base, ..PresetChoice::default() });
            }
            other => registry = Some(other.to_owned()),
        }
    }
    let init =
        Some(InitRequest { options: change.options(), items, registry, template, name, force });
    session.change(&change, StartRequest { init, preset, monorepo, defaults }).await
}

const LIBRARIES: [(&str, &str); 3] = [
    ("@shadcn", "shadcn/ui"),
    ("@wensity", "Wensity"),
    ("@starter", "The starter, which is built in and needs no network"),
];
const BASES: [(&str, &str); 3] = [("base", "Base UI"), ("radix", "Radix"), ("aria", "React Aria")];
