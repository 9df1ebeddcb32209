//! The two papers' examples and experiments, through the library.

pub mod ritedap_paper;
pub mod similarity_paper;
