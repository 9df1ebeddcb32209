ritedap::model! {
    activity m {
        action pack;
        start -> pack -> end -> pack;
        activity inner { start -> pack -> start; }
        call go: inner;
    }
}

fn main() {}
