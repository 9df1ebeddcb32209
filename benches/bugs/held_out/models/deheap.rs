ritedap::model! {
    pub lts deheap {
        action push_low, push_mid, push_high, pop_min, pop_max, push_pop_min, push_pop_max, replace_min, replace_max, extend_two, shrink_to_fit, drain_asc, clear;
        state s;
        const CAP = 7;
        var len: 0..=CAP = 0;
        start -> s;
        s -[push_low if len < CAP => len += 1]-> s;
        s -[push_mid if len < CAP => len += 1]-> s;
        s -[push_high if len < CAP => len += 1]-> s;
        s -[pop_min if len > 0 => len -= 1]-> s;
        s -[pop_min else]-> s;
        s -[pop_max if len > 0 => len -= 1]-> s;
        s -[pop_max else]-> s;
        s -[push_pop_min]-> s;
        s -[push_pop_max]-> s;
        s -[replace_min if len > 0]-> s;
        s -[replace_min else => len = 1]-> s;
        s -[replace_max if len > 0]-> s;
        s -[replace_max else => len = 1]-> s;
        s -[extend_two if len + 2 <= CAP => len += 2]-> s;
        s -[shrink_to_fit]-> s;
        s -[drain_asc => len = 0]-> s;
        s -[clear => len = 0]-> s;
    }
}
