ritedap::model! {
    pub lts stable {
        action add_node, remove_oldest_node, remove_newest_node, remove_vacant_node, add_edge, add_loop, update_edge, remove_edge, extend_between_live, extend_to_vacant, retain_newest_node, retain_loops, reverse, clear_edges, clear;
        state s;
        var nodes: 0..=4 = 0;
        var holes: 0..=4 = 0;
        var linked: bool = false;
        start -> s;
        s -[add_node if nodes < 4 && holes > 0 => nodes += 1, holes -= 1]-> s;
        s -[add_node if nodes < 4 && holes == 0 => nodes += 1]-> s;
        s -[remove_oldest_node if nodes > 0 => nodes -= 1, holes += 1]-> s;
        s -[remove_newest_node if nodes > 1 => nodes -= 1, holes += 1]-> s;
        s -[remove_vacant_node if holes > 0]-> s;
        s -[add_edge if nodes > 1 => linked = true]-> s;
        s -[add_loop if nodes > 0 => linked = true]-> s;
        s -[update_edge if nodes > 1 => linked = true]-> s;
        s -[remove_edge if linked]-> s;
        s -[extend_between_live if nodes > 1 => linked = true]-> s;
        s -[extend_to_vacant if nodes > 0 && holes > 0 => nodes += 1, holes -= 1, linked = true]-> s;
        s -[retain_newest_node if nodes > 1 => holes += nodes - 1, nodes = 1]-> s;
        s -[retain_loops]-> s;
        s -[reverse]-> s;
        s -[clear_edges => linked = false]-> s;
        s -[clear => nodes = 0, holes = 0, linked = false]-> s;
    }
}
