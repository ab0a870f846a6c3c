//! Pairs each request with the reply of the same name, so that a call is typed at both ends.

use heck::ToUpperCamelCase;

use crate::descriptor::{Protocol, type_name};

pub(crate) fn impls(protocol: &Protocol) -> String {
    let replies = &protocol.messages["Reply"].fields;
    let operations = protocol.messages["Request"].fields.iter().filter(|field| field.is_in_oneof());
    operations
        .map(|operation| {
            let name = operation.descriptor.name();
            let Some(reply) = replies.iter().find(|reply| reply.descriptor.name() == name) else {
                panic!("`Reply` has no field for the operation `{name}`");
            };
            let request = type_name(operation.descriptor);
            let output = type_name(reply.descriptor);
            let variant = name.to_upper_camel_case();
            format!("operation!({name:?}, {variant}, {request}, {output});\n")
        })
        .collect()
}
