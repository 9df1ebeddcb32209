ritedap::model! {
    lts m {
        action lock, leave;
        state room, outside;
        var locked: bool = false;
        start -> room;
        room -[lock => locked = true]-> room;
        room -[leave if !locked]-> outside -> end;
    }
}

fn main() {}
