// A coin, with what cannot run twice: a fixture, and a step that takes a snapshot.
use std::cell::Cell;

use coin::Side;

ritedap::model! {
    activity coin {
        action toss, cheer, sigh;
        #[observed] decision side;
        start -> toss -> side;
        side -[heads]-> cheer -> end;
        side -[tails]-> sigh -> end;
    }
}

#[rstest::fixture]
fn always() -> Side {
    Side::Heads
}

struct Loaded(Side);

#[ritedap::tests(coin, name = fixed, test = rstest::rstest)]
impl Loaded {
    fn start(#[fixture] always: Side) -> Self {
        Self(always)
    }
    fn toss(&self) {}
    fn side(&self) -> Side {
        self.0
    }
    fn cheer(&self) {}
    fn sigh(&self) {}
}

#[derive(Default)]
struct Alternating;

#[ritedap::tests(coin, name = filmed)]
impl Alternating {
    fn toss(&self) {}
    fn side(&self) -> Side {
        thread_local!(static IS_HEADS: Cell<bool> = const { Cell::new(true) });
        if IS_HEADS.replace(!IS_HEADS.get()) { Side::Heads } else { Side::Tails }
    }
    fn cheer(&self) {
        insta::assert_snapshot!("hooray");
    }
    fn sigh(&self) {
        insta::assert_snapshot!(std::env::var("SIGH").unwrap_or("alas".to_owned()));
    }
}
