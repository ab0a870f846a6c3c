//! A tool: what the host is told about it, and how its arguments reach a handler.

use std::pin::Pin;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{JsonObject, ToolAnnotations};
use rmcp::service::RequestContext;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wensity_proto::v1::Failure;
use wensity_proto::{Client, JsonSchema, Operation, envelope};

use crate::condense::Condenser;
use crate::tool_call::ToolCall;

pub(crate) const KB: usize = 1000;
const PROJECT_PATH: &str = "projectPath";
pub(crate) const BRIEF: &str = "brief";

pub(crate) struct About {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub required: &'static [&'static str],
    /// In bytes, for the text and for the structured content.
    pub cap: usize,
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Takes `projectPath`, and changes nothing.
    ReadsProject,
    /// Runs a recorded plan, which already names its project.
    ChangesProject,
    /// Returns text from a page, and changes nothing.
    ReadsHub,
    /// Takes a lease or moves an issue on. No file of the project changes.
    ChangesHub,
}

type Handling = Pin<Box<dyn Future<Output = JsonObject> + Send>>;
type Handler = Box<dyn Fn(JsonObject, ToolCall) -> serde_json::Result<Handling> + Send + Sync>;

pub(crate) struct Tool {
    pub about: About,
    input_schema: &'static str,
    /// The result is any one of these.
    output_schemas: Vec<&'static str>,
    pub condenser: Option<&'static Condenser>,
    handler: Handler,
}

impl Tool {
    pub(crate) fn new<Input, Output, Work>(
        about: About,
        handle: fn(ToolCall, Input) -> Work,
    ) -> Self
    where
        Input: DeserializeOwned + JsonSchema + 'static,
        Output: Serialize + JsonSchema,
        Work: Future<Output = Result<Output, Failure>> + Send + 'static,
    {
        let handler: Handler = Box::new(move |arguments, call| {
            let work = handle(call, serde_json::from_value(Value::Object(arguments))?);
            Ok(Box::pin(async move { envelope(work.await.as_ref()) }))
        });
        let input_schema = Input::SCHEMA;
        let output_schemas = vec![Output::SCHEMA];
        Self { about, input_schema, output_schemas, condenser: None, handler }
    }

    /// The same tool, with a shorter text and the argument `brief`.
    pub(crate) fn condensed(self, condenser: &'static Condenser) -> Self {
        Self { condenser: Some(condenser), ..self }
    }

    /// The same tool, whose result may also have the fields of `Output`.
    pub(crate) fn or_answering<Output: JsonSchema>(mut self) -> Self {
        self.output_schemas.push(Output::SCHEMA);
        self
    }

    /// A tool whose arguments are the daemon's request.
    pub(crate) fn forwarding<O>(about: About) -> Self
    where
        O: Operation + DeserializeOwned + JsonSchema + Send + 'static,
        O::Output: Serialize + JsonSchema + Send,
    {
        Self::new(about, |call, request: O| call.daemon(request))
    }

    pub(crate) fn definition(&self) -> rmcp::model::Tool {
        let About { name, title, description, effect, .. } = self.about;
        let changes = effect == Effect::ChangesProject;
        let only_reads = matches!(effect, Effect::ReadsProject | Effect::ReadsHub);
        rmcp::model::Tool::new(name, description, Arc::new(self.input()))
            .with_title(title)
            .with_raw_output_schema(Arc::new(self.output()))
            .with_annotations(ToolAnnotations::new().read_only(only_reads).destructive(changes))
    }

    fn input(&self) -> JsonObject {
        let mut schema = parse(self.input_schema);
        if self.about.effect == Effect::ReadsProject {
            let description = "The project's folder, if not the working directory.";
            schema["properties"][PROJECT_PATH] =
                json!({ "type": "string", "description": description });
        }
        if let Some(condenser) = self.condenser {
            schema["properties"][BRIEF] =
                json!({ "type": "boolean", "description": condenser.brief_means });
        }
        if !self.about.required.is_empty() {
            schema.insert("required".into(), json!(self.about.required));
        }
        schema
    }

    /// Admits a failure too, since hosts check every structured result against it.
    fn output(&self) -> JsonObject {
        let mut schema = parse(self.output_schemas[0]);
        let properties = &mut schema["properties"];
        for other in self.output_schemas[1..].iter().chain([&Failure::SCHEMA]).map(|it| parse(it)) {
            for (name, property) in other["properties"].as_object().into_iter().flatten() {
                properties[name] = property.clone();
            }
        }
        let text = ["version", "registrySchemaVersion", "notice"].map(|name| (name, "string"));
        for (name, kind) in text.into_iter().chain([("ok", "boolean"), ("truncated", "boolean")]) {
            properties[name] = json!({ "type": kind });
        }
        schema.insert("required".into(), json!(["ok", "version", "registrySchemaVersion"]));
        schema
    }

    /// The envelope of the result, or of why the arguments are wrong.
    pub(crate) async fn call(
        &self,
        arguments: JsonObject,
        client: Arc<Client>,
        context: RequestContext<RoleServer>,
    ) -> JsonObject {
        let failure = match self.start(arguments, client, context) {
            // In a task of its own, so that an install goes on when the host cancels the call.
            Ok(work) => match tokio::spawn(work).await {
                Ok(envelope) => return envelope,
                Err(_) => Failure::internal("the tool call ended unexpectedly"),
            },
            Err(reason) => {
                let input = self.input();
                let names = input["properties"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(name, _)| name.as_str());
                Failure::invalid_input(format!(
                    "wrong arguments for `{}`: {reason}",
                    self.about.name
                ))
                .hint(format!("it takes: {}", names.collect::<Vec<_>>().join(", ")))
            }
        };
        envelope(Err::<&(), _>(&failure))
    }

    fn start(
        &self,
        mut arguments: JsonObject,
        client: Arc<Client>,
        context: RequestContext<RoleServer>,
    ) -> Result<Handling, String> {
        // Models often spell "left out" as null.
        arguments.retain(|_, value| !value.is_null());
        if let Some(missing) =
            self.about.required.iter().find(|name| !arguments.contains_key(**name))
        {
            return Err(format!("`{missing}` is required"));
        }
        if self.condenser.and_then(|_| arguments.remove(BRIEF)).is_some_and(|it| !it.is_boolean()) {
            return Err(format!("`{BRIEF}` must be true or false"));
        }
        let takes_project = self.about.effect == Effect::ReadsProject;
        let project_path = match takes_project.then(|| arguments.remove(PROJECT_PATH)).flatten() {
            Some(Value::String(path)) => Some(path),
            Some(_) => return Err(format!("`{PROJECT_PATH}` must be a string")),
            None => None,
        };
        let call = ToolCall { client, context, project_path };
        (self.handler)(arguments, call).map_err(|error| error.to_string())
    }
}

fn parse(generated_schema: &str) -> JsonObject {
    serde_json::from_str(generated_schema).unwrap_or_default()
}

impl About {
    pub(crate) fn is_of_the_hub(&self) -> bool {
        matches!(self.effect, Effect::ReadsHub | Effect::ChangesHub)
    }
}
