//! When each method runs, and what it is told. Each impl logs its calls, and `teardown` holds the log to the manual.

use ritedap::Step;

#[derive(Default)]
struct Log(Vec<String>);

impl Log {
    fn add(&mut self, entry: impl ToString) {
        self.0.push(entry.to_string());
    }

    #[track_caller]
    fn assert(&self, expected: &str) {
        assert_eq!(self.0.join("; "), expected);
    }
}

ritedap::model! {
    activity retry {
        action send, wait;
        decision reply, patience;
        call resend: send;
        var failures: 0..=2 = 0;
        var mode: { eager, lazy } = lazy;

        start -> send -> reply;
        reply -[lost => failures += 1]-> patience;
        reply -[fine]-> end;
        patience -[again]-> wait -[=> mode = eager]-> resend -> end;
        patience -[stop]-> end;
        scenario long: resend;
    }
}

struct Activity(Log);

#[ritedap::tests(retry, budget = 1)]
impl Activity {
    const UNRELATED: Option<Box<u8>> = None;

    fn start(reply: retry::Reply, step: &Step) -> Self {
        Self(Log(vec![format!("start {reply:?} at {}", step.position)]))
    }

    fn send(&mut self, reply: Option<retry::Reply>, mode: retry::Mode, step: &Step) {
        self.0.add(format!(
            "send {reply:?} {mode:?} at {} from {} to {}",
            step.position, step.source, step.target
        ));
    }

    async fn wait(&mut self, failures: i128) {
        self.0.add(format!("wait {failures}"));
    }

    fn reply(&mut self, reply: retry::Reply, patience: Option<retry::Patience>, failures: u8) {
        self.0.add(format!("reply {reply:?} {patience:?} {failures}"));
    }

    #[cfg(any())]
    fn patience(&mut self) {
        unreachable!()
    }

    #[cfg(test)]
    fn patience(&mut self, _failures: usize) {
        self.0.add("patience");
    }

    fn invariant(&mut self, failures: u8, mode: retry::Mode) {
        self.0.add(format!("check {failures} {mode:?}"));
    }

    fn teardown(self, failures: u8) {
        assert!(failures == 1 && Self::UNRELATED.is_none());
        self.0.assert(
            "start Lost at 0; check 0 Lazy; send Some(Lost) Lazy at 1 from send to reply; reply Lost Some(Again) 0; \
             check 1 Lazy; patience; wait 1; check 1 Eager; send None Eager at 3 from resend to end; check 1 Eager",
        );
    }
}

ritedap::model! {
    lts coin {
        action toss;
        state heads, tails;
        var tosses: -1..=1 = -1;

        start -> heads;
        tails -> end;
        #[output("-1")] heads -[toss if tosses < 0 => tosses += 1]-> heads;
        heads -[toss if tosses < 1 => tosses += 1]-> tails;
    }
}

#[derive(Default)]
struct Lts(Log);

#[ritedap::tests(coin,  order = total_coverage, budget = 1)]
impl Lts {
    fn toss(&mut self, state: coin::State, next_state: coin::State, tosses: i8) {
        self.0.add(format!("toss {state:?} {next_state:?} {tosses}"));
    }

    fn output(&mut self) -> i32 {
        self.0.add("output");
        -1
    }

    fn heads(&mut self, tosses: i8) {
        self.0.add(format!("heads {tosses}"));
    }

    fn invariant(&mut self, state: coin::State) {
        self.0.add(format!("check {state:?}"));
    }

    fn end(&mut self) {
        self.0.add("end");
    }

    fn teardown(&self) {
        self.0.assert("check Heads; heads -1; toss Heads Heads -1; output; check Heads; heads 0; toss Heads Tails 0; check Tails; end");
    }
}

#[derive(Default)]
struct Unfinished(u8);

ritedap::model! {
    lts round {
        action toss;
        state heads, tails;
        start -> heads -[toss]-> tails -[toss]-> heads;
        tails -> end;
    }
}

// The paper's paths stop at a revisit, which need not be a final state.
#[ritedap::tests(round, derive = until_revisit, walk = off)]
impl Unfinished {
    fn toss(&mut self) {
        self.0 += 1;
    }

    fn end() {
        panic!("`heads` is not final");
    }

    fn teardown(&self) {
        assert_eq!(self.0, 2);
    }
}

#[test]
fn the_model_is_there_as_a_value() {
    let plan = retry::model().plan(&"budget = 1".parse().unwrap()).unwrap();
    assert!(plan.scenarios()[0].steps().eq(["send", "wait", "send"]));
}

macro_rules! counter {
    ($limit:expr, $ty:ty) => {
        ritedap::model! {
            activity counter {
                action tick;
                decision option;
                const LIMIT = $limit * 2;
                var n: 0..=LIMIT = 0;
                start -> tick -[=> n += 1]-> option;
                option -[again if n < LIMIT]-> tick;
                option -[stop else]-> end;
            }
        }

        #[derive(Default)]
        struct Counter(Log);

        #[ritedap::tests(counter)]
        impl Counter {
            fn tick(&mut self, option: $ty, step: &Step) {
                self.0.add(option == Some(counter::Option::Stop));
                assert_eq!(step.rule, "=> n += 1");
            }

            fn option(_option: counter::Option) {}

            fn teardown(&self) {
                self.0.assert("false; false; false; true");
                assert_eq!(counter::model().constants[0].1, 4);
            }
        }
    };
}
counter!(1 + 1, Option<counter::Option>);

ritedap::model! {
    lts answers {
        action count, greet, store, check;
        state first, second, third, fourth, fifth, last;
        start -> first;
        #[output("7")] first -[count]-> second;
        #[output("hello")] second -[greet]-> third;
        #[output("stored")] third -[store]-> fourth;
        #[output("stored")] fourth -[check]-> fifth;
        fifth -[count]-> last -> end;
    }
}

type Checked = Result<(), String>;

#[derive(Default)]
struct Answers(Log);

#[ritedap::tests(answers, walk = off)]
impl Answers {
    fn count(&mut self) -> Result<u8, String> {
        self.0.add("count");
        Ok(7)
    }

    async fn greet(&mut self) -> &str {
        self.0.add("greet");
        "hello"
    }

    fn store(&mut self) {
        self.0.add("store");
    }

    fn check(&mut self) -> Checked {
        self.0.add("check");
        Ok(())
    }

    fn output(&mut self) -> &str {
        self.0.add("output");
        "stored"
    }

    fn end(&self) {
        self.0.assert("count; greet; store; output; check; output; count");
    }
}

ritedap::model! {
    activity nested {
        action work, rest;
        call first: outer;
        call second: inner;
        start -> first -> second -> rest -> end;
        activity outer { call deep: inner; start -> deep -> end; }
        activity inner { start -> work -> end; }
    }
}

ritedap::model! {
    lts idle { action wait; state still; start -> still -[wait]-> still; }
}

#[derive(Default)]
struct Calls<'a>(Vec<&'a str>);

#[ritedap::tests(nested, for = Calls<'_>)]
impl<'a> Calls<'a> {
    fn work(&mut self, step: &Step) {
        self.0.push(step.call);
    }

    fn rest(&mut self, step: &Step) {
        self.0.push(step.call);
    }

    fn end(&self) {
        assert_eq!(self.0, ["first.deep", "second", ""]);
    }
}

// Neither the `end` of another model's impl nor a trait's `start` is a hook in a second impl.
#[ritedap::tests(idle)]
impl Calls<'_> {
    fn wait(&self) {}
}

#[allow(dead_code)]
trait Engine {
    fn start(&self) {}
}

impl Engine for Calls<'_> {}
