ritedap::model! {
    pub lts slots {
        action insert, insert_at_lowest_free, insert_at_highest_free, overwrite_slot, remove_oldest, remove_newest, remove_by_slot, remove_stale, invalidate, update, retain_newest, drain, clear;
        state s;
        var live: 0..=4 = 0;
        var stale: bool = false;
        start -> s;
        s -[insert if live < 4 => live += 1]-> s;
        s -[insert_at_lowest_free if live < 4 => live += 1]-> s;
        s -[insert_at_highest_free if live < 4 => live += 1]-> s;
        s -[overwrite_slot if live > 0 => stale = true]-> s;
        s -[remove_oldest if live > 0 => live -= 1, stale = true]-> s;
        s -[remove_newest if live > 1 => live -= 1, stale = true]-> s;
        s -[remove_by_slot if live > 0 => live -= 1, stale = true]-> s;
        s -[remove_stale if stale]-> s;
        s -[invalidate if live > 0 => stale = true]-> s;
        s -[update if live > 0]-> s;
        s -[retain_newest if live > 1 => live = 1, stale = true]-> s;
        s -[drain if live > 0 => live = 0, stale = true]-> s;
        s -[drain else]-> s;
        s -[clear => live = 0, stale = false]-> s;
    }
}
