ritedap::model! {
    pub lts tree {
        action new_node, append_value, append_newest_to_oldest, append_oldest_to_newest, prepend_newest_to_second, newest_after_second, oldest_after_newest, newest_before_oldest, detach_newest, detach_stale, append_stale, remove_oldest, remove_newest, update, clear;
        state s;
        var nodes: 0..=4 = 0;
        var stale: bool = false;
        start -> s;
        s -[new_node if nodes < 4 => nodes += 1]-> s;
        s -[append_value if nodes > 0 && nodes < 4 => nodes += 1]-> s;
        s -[append_newest_to_oldest if nodes > 1]-> s;
        s -[append_oldest_to_newest if nodes > 1]-> s;
        s -[prepend_newest_to_second if nodes > 2]-> s;
        s -[newest_after_second if nodes > 2]-> s;
        s -[oldest_after_newest if nodes > 1]-> s;
        s -[newest_before_oldest if nodes > 1]-> s;
        s -[detach_newest if nodes > 0]-> s;
        s -[detach_stale if stale]-> s;
        s -[append_stale if stale && nodes > 0]-> s;
        s -[remove_oldest if nodes > 0 => nodes -= 1, stale = true]-> s;
        s -[remove_newest if nodes > 1 => nodes -= 1, stale = true]-> s;
        s -[update if nodes > 0]-> s;
        s -[clear => nodes = 0, stale = false]-> s;
    }
}
