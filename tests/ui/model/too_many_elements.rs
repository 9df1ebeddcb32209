ritedap::model! {
    lts m {
        action a;
        state s;
        var va: [bool; 1000] = false;
        var vb: [bool; 1000] = false;
        var vc: [bool; 1000] = false;
        var vd: [bool; 1000] = false;
        var ve: [bool; 1000] = false;
        var vf: [bool; 1000] = false;
        var vg: [bool; 1000] = false;
        var vh: [bool; 1000] = false;
        var vi: [bool; 1000] = false;
        var vj: [bool; 1000] = false;
        var vk: [bool; 1000] = false;
        start -> s -[a]-> s;
    }
}

fn main() {}
