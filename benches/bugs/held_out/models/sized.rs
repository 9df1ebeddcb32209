ritedap::model! {
    pub lts sized {
        action set_new, set_oldest, set_newest, get_oldest, get_newest, get_gone, get_mut_oldest, get_or_set_new, get_or_set_oldest, remove_oldest, remove_newest, remove_gone, clear, reset_metrics;
        state s;
        const CAP = 3;
        var len: 0..=CAP = 0;
        var gone: bool = false;
        start -> s;
        s -[set_new if len < CAP => len += 1]-> s;
        s -[set_new else => gone = true]-> s;
        s -[set_oldest if len > 0]-> s;
        s -[set_newest if len > 1]-> s;
        s -[get_oldest if len > 0]-> s;
        s -[get_newest if len > 1]-> s;
        s -[get_gone if gone]-> s;
        s -[get_mut_oldest if len > 0]-> s;
        s -[get_or_set_new if len < CAP => len += 1]-> s;
        s -[get_or_set_new else => gone = true]-> s;
        s -[get_or_set_oldest if len > 0]-> s;
        s -[remove_oldest if len > 0 => len -= 1, gone = true]-> s;
        s -[remove_newest if len > 1 => len -= 1, gone = true]-> s;
        s -[remove_gone if gone]-> s;
        s -[clear if len > 0 => len = 0, gone = true]-> s;
        s -[clear else]-> s;
        s -[reset_metrics]-> s;
    }
}
