//! Plans from the accepted snapshot, and tells the snapshot test which file that was.

use std::env;

use proc_macro2::TokenStream;
use quote::quote;
use ritedap_core::syntax::{Parser, SuiteAttribute};
use ritedap_core::{Accepted, Error, Explored, Options, Plan};
use ritedap_locate::{Found, Position, Site, SnapshotFile, Unreadable, unambiguous};

use crate::token_span;

/// The snapshots that the build saw, and what it made of them.
pub(super) struct Lookup {
    found: Found,
    /// The position among the candidates of the file that was read.
    read: Option<usize>,
    /// Why the plan is a fresh one although a file was read: the rest of a message that starts with its name.
    error: Option<String>,
}

/// What the compiler tells of an attribute's place. `None` if its plan does not depend on a snapshot.
pub(super) fn site(
    attribute: &SuiteAttribute,
    parser: &Parser,
    arguments: TokenStream,
    item: TokenStream,
) -> Option<Site> {
    if !attribute.options.keeps_scenarios() {
        return None;
    }
    let word: proc_macro::Span = token_span(parser, attribute.snapshot.as_ref()?.span).unwrap();
    Some(Site {
        module: attribute.module(),
        crate_name: env::var("CARGO_CRATE_NAME").ok(),
        package: env::var_os("CARGO_MANIFEST_DIR").map(Into::into),
        file: word.local_file(),
        position: Position { line: word.line(), column: word.column() },
        arguments,
        item,
    })
}

/// The plan of the attribute at `site`, and how it came about. With no site, a fresh plan.
pub(super) fn plan<'m>(
    explored: &Explored<'m>,
    options: &Options,
    site: Option<&Site>,
) -> Result<(Plan<'m>, Option<Lookup>), Error> {
    let Some(site) = site else { return Ok((explored.plan(options)?, None)) };
    let found = site.find();
    let candidates = &found.candidates;
    // Where the place of the attribute leaves several, its own is one that its snapshot test would pass with.
    let file = unambiguous(candidates)
        .or_else(|| unambiguous(candidates.iter().filter(|file| is_up_to_date(file, explored, options))));
    let (plan, error) = match file.map(parse) {
        Some(Ok(accepted)) => (explored.plan_from(options, &accepted)?, None),
        Some(Err(error)) => (explored.plan(options)?, Some(error)),
        None => (explored.plan(options)?, None),
    };
    let read = file.and_then(|file| candidates.iter().position(|each| each.path == file.path));
    Ok((plan, Some(Lookup { found, read, error })))
}

fn parse(file: &SnapshotFile) -> Result<Accepted, String> {
    match &file.text {
        Ok(text) => text.parse::<Accepted>().map_err(|error| format!(":{}: {}", error.line, error.message)),
        Err(Unreadable::NotUtf8 { line }) => Err(format!(":{line}: this is not UTF-8")),
        Err(Unreadable::Io(error)) => Err(format!(": {error}")),
    }
}

fn is_up_to_date(file: &SnapshotFile, explored: &Explored<'_>, options: &Options) -> bool {
    let plan = parse(file).ok().and_then(|accepted| explored.plan_from(options, &accepted).ok());
    plan.is_some_and(|plan| file.plan().as_deref() == Some(plan.to_string().trim_end()))
}

impl Lookup {
    /// The `Lookup` of `ritedap`. It includes each candidate, so that cargo builds again when one changes or goes.
    pub fn expand(&self, private: &TokenStream) -> TokenStream {
        let candidates = self.found.candidates.iter().map(|file| {
            let path = file.path.to_string_lossy();
            let can_include = file.path.to_str().is_some() && !matches!(file.text, Err(Unreadable::Io(_)));
            let text = file.text.as_deref().unwrap_or_default();
            let bytes =
                if can_include { quote!(::core::include_bytes!(#path)) } else { quote!(#text.as_bytes()) };
            quote!(#private::Candidate { path: #path, bytes: #bytes })
        });
        let others = self.found.others.iter().map(|file| file.path.to_string_lossy());
        let (read, error) = (option(self.read), option(self.error.as_ref()));
        quote!(#private::Lookup { candidates: &[#(#candidates),*], others: &[#(#others),*], read: #read, error: #error })
    }
}

fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
