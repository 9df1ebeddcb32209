ritedap::model! {
    activity m {
        action pack, ship;
        decision first, second;
        start -> first;
        first -> pack -[done]-> second;
        first -[yes]-> second;
        second -[yes]-> ship -> end;
        second -[yes]-> end;
    }
}

fn main() {}
