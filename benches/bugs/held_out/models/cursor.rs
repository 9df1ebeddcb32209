ritedap::model! {
    pub lts cursor {
        action fill_a, fill_b, fill_c, remove_a, remove_b, remove_c, iter, iter_backwards, next, next_back, advance_to_a, advance_to_b, advance_to_c, advance_back_to_a, advance_back_to_b, advance_back_to_c, collect_rest;
        state s;
        var a: bool = false;
        var b: bool = false;
        var c: bool = false;
        var open: bool = false;
        var back: bool = false;
        start -> s;
        s -[fill_a if !open && !a => a = true]-> s;
        s -[fill_b if !open && !b => b = true]-> s;
        s -[fill_c if !open && !c => c = true]-> s;
        s -[remove_a if !open && a => a = false]-> s;
        s -[remove_b if !open && b => b = false]-> s;
        s -[remove_c if !open && c => c = false]-> s;
        s -[iter if !open => open = true]-> s;
        s -[iter_backwards if !open => open = true, back = true]-> s;
        s -[next if open && !back]-> s;
        s -[next_back if back]-> s;
        s -[advance_to_a if open && !back]-> s;
        s -[advance_to_b if open && !back]-> s;
        s -[advance_to_c if open && !back]-> s;
        s -[advance_back_to_a if back]-> s;
        s -[advance_back_to_b if back]-> s;
        s -[advance_back_to_c if back]-> s;
        s -[collect_rest if open => open = false, back = false]-> s;
    }
}
