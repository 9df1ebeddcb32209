ritedap::model! {
    activity m {
        action pack;
        var vip: bool;
        start -> pack -[if vip]-> end;
    }
}

fn main() {}
