ritedap::model! {
    pub lts bits {
        action push_one, push_zero, pop, grow_ones, flip_last, set_all, negate, clear, xor_pattern, truncate_half, split_off_half, append_spare, shrink_to_fit;
        state s;
        const MAX = 80;
        var len: 0..=MAX = 0;
        var spare: 0..=MAX = 0;
        start -> s;
        s -[push_one if len < MAX => len += 1]-> s;
        s -[push_zero if len < MAX => len += 1]-> s;
        s -[pop if len > 0 => len -= 1]-> s;
        s -[pop else]-> s;
        s -[grow_ones if len + 20 <= MAX => len += 20]-> s;
        s -[flip_last if len > 0]-> s;
        s -[set_all]-> s;
        s -[negate]-> s;
        s -[clear]-> s;
        s -[xor_pattern]-> s;
        s -[truncate_half => len = len / 2]-> s;
        s -[split_off_half => spare = len - len / 2, len = len / 2]-> s;
        s -[append_spare if len + spare <= MAX => len += spare, spare = 0]-> s;
        s -[shrink_to_fit]-> s;
    }
}
