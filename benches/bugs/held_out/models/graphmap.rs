ritedap::model! {
    pub lts graphmap {
        action add_a, add_b, add_c, remove_a, remove_b, remove_c, link_ab, link_ba, link_bc, link_cc, unlink_ab, unlink_ba, unlink_bc, unlink_cc, bump_weights, clear;
        state s;
        var a: bool = false;
        var b: bool = false;
        var c: bool = false;
        var ab: bool = false;
        var ba: bool = false;
        var bc: bool = false;
        var cc: bool = false;
        start -> s;
        s -[add_a => a = true]-> s;
        s -[add_b => b = true]-> s;
        s -[add_c => c = true]-> s;
        s -[remove_a if a => a = false, ab = false, ba = false]-> s;
        s -[remove_a else]-> s;
        s -[remove_b if b => b = false, ab = false, ba = false, bc = false]-> s;
        s -[remove_b else]-> s;
        s -[remove_c if c => c = false, bc = false, cc = false]-> s;
        s -[remove_c else]-> s;
        s -[link_ab if ab]-> s;
        s -[link_ab else => ab = true, a = true, b = true]-> s;
        s -[link_ba if ba]-> s;
        s -[link_ba else => ba = true, b = true, a = true]-> s;
        s -[link_bc if bc]-> s;
        s -[link_bc else => bc = true, b = true, c = true]-> s;
        s -[link_cc if cc]-> s;
        s -[link_cc else => cc = true, c = true]-> s;
        s -[unlink_ab if ab => ab = false]-> s;
        s -[unlink_ab else]-> s;
        s -[unlink_ba if ba => ba = false]-> s;
        s -[unlink_ba else]-> s;
        s -[unlink_bc if bc => bc = false]-> s;
        s -[unlink_bc else]-> s;
        s -[unlink_cc if cc => cc = false]-> s;
        s -[unlink_cc else]-> s;
        s -[bump_weights]-> s;
        s -[clear => a = false, b = false, c = false, ab = false, ba = false, bc = false, cc = false]-> s;
    }
}
