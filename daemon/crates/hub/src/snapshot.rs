//! What a page sends, and the limits that it must keep to.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};
use url::form_urlencoded::byte_serialize;

use crate::detector::Detector;

const MAX_ISSUES: usize = 500;
pub(crate) const MAX_CHARACTERS: usize = 2000;
const MAX_EVIDENCE_BYTES: usize = 32 << 10;
/// Evidence is stored some levels down in the state file, which must stay within what the parser reads back.
const MAX_EVIDENCE_DEPTH: usize = 16;

/// A snapshot, and the page that it is of.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(deserialize_with = "id")]
    pub project_id: String,
    /// New on each page load.
    #[serde(deserialize_with = "id")]
    pub instance_id: String,
    #[serde(deserialize_with = "text")]
    pub origin: String,
    #[serde(deserialize_with = "text")]
    pub page_url: String,
    #[serde(deserialize_with = "text")]
    pub title: String,
    pub snapshot: Snapshot,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub timestamp: f64,
    pub dom_node_count: f64,
    pub frame_rate: Map<String, Value>,
    pub resources: Map<String, Value>,
    #[serde(default)]
    pub long_frames: Value,
    #[serde(default)]
    pub web_vitals: Value,
    #[serde(default)]
    pub memory: Value,
    #[serde(default)]
    pub console: Value,
    #[serde(deserialize_with = "issues")]
    pub issues: Vec<Issue>,
    /// VibeCheck's widget sends none.
    #[serde(default, skip_serializing)]
    pub(crate) testimony: Option<Testimony>,
}

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Testimony {
    /// By the id of their issue.
    pub scenes: BTreeMap<String, Scene>,
    /// By the key of their issue.
    pub verdicts: BTreeMap<String, Verdict>,
    /// The page load that this tab showed before.
    pub replaces: Option<String>,
}

/// Where a fault was seen and what caused it, which the hub keeps for the page.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Scene {
    /// How to repeat the cause.
    #[serde(deserialize_with = "text")]
    pub advice: String,
    #[serde(deserialize_with = "evidence")]
    notes: Map<String, Value>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Verdict {
    pub outcome: Outcome,
    /// What to do next. It may quote the page.
    #[serde(deserialize_with = "text")]
    pub advice: String,
    pub(crate) offers_reload: bool,
    /// What the repeat cost, in the unit of the issue's saving.
    pub(crate) cost: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    #[default]
    Pending,
    CouldNotCheck,
    StillThere,
    Fixed,
}

display_as_serialized!(Outcome);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Issue {
    #[serde(deserialize_with = "id")]
    pub id: String,
    pub detector: Detector,
    pub severity: Severity,
    #[serde(deserialize_with = "text")]
    pub title: String,
    #[serde(deserialize_with = "text")]
    pub description: String,
    #[serde(deserialize_with = "evidence")]
    pub evidence: Map<String, Value>,
    pub timestamp: f64,
    pub acknowledged: bool,
    pub resolved: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
    Critical,
}

/// A click on Send to agent.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Dispatch {
    #[serde(deserialize_with = "id")]
    pub project_id: String,
    #[serde(deserialize_with = "text")]
    pub page_url: String,
    pub issue: Issue,
}

impl Issue {
    /// Names the same issue across reloads, which its `id` does not.
    pub(crate) fn key(&self, project: &str, page: &str) -> String {
        let field =
            |name: &&str| self.evidence.get(*name).and_then(Value::as_str).unwrap_or_default();
        let mut subject: Vec<String> =
            self.detector.subject_fields().iter().map(field).map(str::to_owned).collect();
        if let [method, _url] = subject.as_mut_slice() {
            method.make_ascii_uppercase();
        }
        let parts = [project, page, &self.detector.to_string(), &subject.join(":")];
        parts.map(|part| byte_serialize(part.as_bytes()).collect::<String>()).join("|")
    }
}

display_as_serialized!(Severity);

/// The origin and the path of a page's URL.
pub(crate) fn page_of(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

impl Report {
    /// Whether it is from the tab that had the page load `instance_id`.
    pub(crate) fn continues(&self, instance_id: &str) -> bool {
        let replaces = self.snapshot.testimony.as_ref().and_then(|it| it.replaces.as_deref());
        self.instance_id == instance_id || replaces == Some(instance_id)
    }

    pub(crate) fn hash_route(&self) -> &str {
        self.page_url.split_once("#/").map_or("", |(_, route)| page_of(route))
    }
}

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.chars().nth(MAX_CHARACTERS).is_some() {
        return Err(de::Error::custom(format!(
            "a string has more than {MAX_CHARACTERS} characters"
        )));
    }
    Ok(text)
}

fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Some(text(deserializer)?)
        .filter(|id| !id.trim().is_empty())
        .ok_or_else(|| de::Error::custom("an id is empty"))
}

fn issues<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Issue>, D::Error> {
    let issues = Vec::deserialize(deserializer)?;
    if issues.len() > MAX_ISSUES {
        return Err(de::Error::custom(format!("a snapshot has more than {MAX_ISSUES} issues")));
    }
    Ok(issues)
}

/// Long strings are cut, not refused: VibeCheck's widget puts whole `data:` URLs here.
fn evidence<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Map<String, Value>, D::Error> {
    let mut evidence = Map::deserialize(deserializer)?;
    let is_shallow = evidence.values_mut().all(|value| cut_strings(value, MAX_EVIDENCE_DEPTH));
    if !is_shallow
        || serde_json::to_vec(&evidence).is_ok_and(|json| json.len() > MAX_EVIDENCE_BYTES)
    {
        let limits = format!("{} KiB or {MAX_EVIDENCE_DEPTH} levels", MAX_EVIDENCE_BYTES >> 10);
        return Err(de::Error::custom(format!("an issue's evidence has more than {limits}")));
    }
    Ok(evidence)
}

/// False when `value` nests deeper than `depth`.
fn cut_strings(value: &mut Value, depth: usize) -> bool {
    match value {
        _ if depth == 0 => false,
        Value::Array(items) => items.iter_mut().all(|item| cut_strings(item, depth - 1)),
        Value::Object(fields) => fields.values_mut().all(|field| cut_strings(field, depth - 1)),
        Value::String(text) => {
            text.truncate(
                text.char_indices().nth(MAX_CHARACTERS).map_or(text.len(), |(end, _)| end),
            );
            true
        }
        _ => true,
    }
}
