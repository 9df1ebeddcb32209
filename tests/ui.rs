//! Every compile error, as a user sees it. `TRYBUILD=overwrite` accepts a change.

#[test]
fn compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
