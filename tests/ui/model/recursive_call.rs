ritedap::model! {
    activity m {
        action pack;
        activity inner {
        call again: inner;
        start -> pack -> again -> end;
        }
        call first: inner;
        start -> first -> end;
    }
}

fn main() {}
