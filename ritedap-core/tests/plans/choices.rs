//! Which scenarios the planner chooses, where several would do. Users commit the choice in their snapshots, so a
//! change here needs a line in the changelog.

use crate::model;

/// The plan for each of `settings`, with one line for each scenario: its inputs, steps and outcomes.
fn choices(text: &str, settings: &[&str]) -> String {
    let model = model(text);
    let mut lines = Vec::new();
    for options in settings {
        let plan = model.plan(&options.parse().unwrap()).unwrap();
        lines.push(format!("[{options}] costs {}", plan.cost()));
        for planned in plan.scenarios() {
            lines.push(format!("  {}", planned.scenario.replay().text()));
        }
    }
    lines.join("\n")
}

#[test]
fn an_activity_with_a_loop_and_an_input() {
    let text = "activity login {
        #[risk(5)] action type_password;
        #[risk(40)] #[cost(7s)] action lock;
        #[risk(12)] action send_code;
        action greet;
        decision password, tries, second_factor;
        var failures: 0..=2 = 0;
        var is_admin: bool;

        start -> type_password -> password;
        password -[right]-> second_factor;
        password -[wrong]-> tries;
        tries -[left if failures < 2 => failures += 1]-> type_password;
        tries -[spent else]-> lock -> end;
        second_factor -[needed if is_admin]-> send_code -> greet -> end;
        second_factor -[skipped]-> greet;
    }";
    let settings = ["", "order = additional_risk, budget = 3", "select = diverse(3)"];
    insta::assert_snapshot!(choices(text, &settings));
}

#[test]
fn an_activity_with_a_fork_and_a_call() {
    let text = "activity order {
        #[risk(3)] action pick, pack;
        #[risk(20)] action bill;
        #[risk(1)] action wrap;
        fork split;
        join both;
        activity packing {
            decision gift;
            start -> gift -[yes]-> wrap -> pack -> end;
            gift -[no]-> pack;
        }
        call parcel: packing;

        start -> split -> pick -> parcel -> both -> end;
        split -> bill -> both;
    }";
    insta::assert_snapshot!(choices(text, &["", "budget = all", "select = similarity(3)"]));
}

#[test]
fn a_state_machine_with_a_final_state() {
    let text = "lts call {
        #[risk(2)] action dial, hang_up;
        #[risk(9)] #[cost(5s)] action answer;
        action hold, resume;
        state idle, ringing, talking, held;

        start -> idle -[dial]-> ringing -[answer]-> talking -[hold]-> held -[resume]-> talking;
        ringing | talking | held -[hang_up]-> idle;
        idle -> end;
    }";
    let settings =
        ["", "derive = transition_pairs, max_steps = 6", "derive = until_revisit, select = similarity(3)"];
    insta::assert_snapshot!(choices(text, &settings));
}

#[test]
fn a_state_machine_with_a_counter_and_no_way_back() {
    let text = "#[cost(3s)] lts queue {
        #[risk(4)] action push, pop;
        #[risk(1)] action close, drain;
        state open, closed;
        var length: 0..=3 = 0;

        start -> open -[close]-> closed;
        open -[push if length < 3 => length += 1]-> open;
        _ -[pop if length > 0 => length -= 1]-> _;
        closed -[drain => length = 0]-> closed;
    }";
    insta::assert_snapshot!(choices(text, &["", "max_steps = 5", "derive = transitions"]));
}
