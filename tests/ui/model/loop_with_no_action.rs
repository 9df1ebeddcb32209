ritedap::model! {
    activity m {
        action pack;
        decision first, second, third;
        call maybe: inner;
        activity inner { start -> third; third -[a]-> pack -> end; third -[b]-> end; }
        start -> first;
        first -[stay]-> first;
        first -[go]-> maybe -> second;
        second -[back]-> maybe;
        second -[on]-> end;
    }
}

fn main() {}
