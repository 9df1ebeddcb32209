ritedap::model! {
    pub lts bitmap {
        action insert_0, insert_4, insert_far, insert_range_0_3, insert_range_2_7, insert_range_across, remove_2, remove_range_1_4, remove_range_high, remove_smallest_1, remove_smallest_3, remove_biggest_1, remove_biggest_3, union_evens, intersect_low, optimize, clear;
        state s;
        var low: bool = false;
        var high: bool = false;
        start -> s;
        s -[insert_0 => low = true]-> s;
        s -[insert_4 => low = true]-> s;
        s -[insert_far => high = true]-> s;
        s -[insert_range_0_3 => low = true]-> s;
        s -[insert_range_2_7 => low = true]-> s;
        s -[insert_range_across => low = true, high = true]-> s;
        s -[remove_2 if low]-> s;
        s -[remove_2 else]-> s;
        s -[remove_range_1_4]-> s;
        s -[remove_range_high if high => high = false]-> s;
        s -[remove_range_high else]-> s;
        s -[remove_smallest_1]-> s;
        s -[remove_smallest_3]-> s;
        s -[remove_biggest_1]-> s;
        s -[remove_biggest_3]-> s;
        s -[union_evens => low = true]-> s;
        s -[intersect_low => high = false]-> s;
        s -[optimize]-> s;
        s -[clear => low = false, high = false]-> s;
    }
}
