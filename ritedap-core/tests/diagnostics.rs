//! The library reports the errors of each of the macros' compile-fail cases as the macro does, at the same token.

use std::fs;

use proc_macro2::{TokenStream, TokenTree};
use ritedap_core::Limits;
use ritedap_core::syntax::Parser;

#[test]
fn the_library_reports_what_the_macro_does() {
    let cases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/ui/model")).unwrap();
    let cases = Vec::from_iter(
        cases.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "rs"),
    );
    assert!(cases.len() > 30);
    for path in cases {
        let tokens: TokenStream = fs::read_to_string(&path).unwrap().parse().unwrap();
        let model = tokens
            .into_iter()
            .find_map(|token| if let TokenTree::Group(group) = token { Some(group.stream()) } else { None });
        let parser = Parser::default();
        let error = parser
            .model(model.unwrap())
            .and_then(|parsed| parsed.draft.check_with_all_errors(Limits::MACRO)?.explore().map(drop))
            .unwrap_err();
        let found = error.diagnostics().iter().flat_map(|diagnostic| {
            let start = parser.token_span(diagnostic.span).unwrap().start();
            let place = format!(
                "--> tests/ui/model/{}:{}:{}",
                path.file_name().unwrap().display(),
                start.line,
                start.column + 1
            );
            Vec::from_iter(format!("error: {diagnostic}\n{place}").lines().map(str::to_owned))
        });
        let expected = fs::read_to_string(path.with_extension("stderr")).unwrap();
        let is_ours =
            |line: &&str| ["error", "path:", "help:", "-->"].iter().any(|start| line.starts_with(start));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected.lines().map(str::trim).filter(is_ours)));
    }
}
