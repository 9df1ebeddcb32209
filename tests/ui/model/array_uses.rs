ritedap::model! {
    lts m {
        type Who = { ann, ben };
        action a(i: 0..=3);
        state s;
        var balance: [0..=9; Who] = 0;
        var slots: [bool; 4] = false;
        var n: 0..=3 = 0;
        const TOTAL = balance.sum();
        start -> s;
        s -[a if slots[4]]-> s;
        s -[a if slots[1 / 0]]-> s;
        s -[a if slots[0][1]]-> s;
        s -[a if balance[0] > 0]-> s;
        s -[a if balance[anne] > 0]-> s;
        s -[a if slots]-> s;
        s -[a => balance += 1]-> s;
        s -[a => slots[i] = 1]-> s;
        s -[a if n[0] > 0]-> s;
        s -[a if i.sum() > 0]-> s;
        s -[a if slots.sum() > 0]-> s;
        s -[a if balance.any()]-> s;
        s -[a if slots[0].all()]-> s;
        s -[a if slots.len() > 0]-> s;
        s -[a if slot_list[i]]-> s;
    }
}

fn main() {}
