//! Reading records: whole, cut short, damaged, and among other output.

use nanoserde::SerJson;
use ritedap_record::{Began, Ended, Event, Failure, Record, Step, Unreadable, Verdict};

const MESSAGE: &str = "\"quoted\" \\u{41} \r\n\t\0\u{1b}[31m\u{7f}\u{85}\u{2028} 支払う 🦀 ritedap-record {";

fn began() -> Event {
    Event::Began(Began { format: 1, ..Began::default() })
}

fn ended(verdict: Verdict) -> Event {
    Event::Ended(Ended { verdict, micros: 1, tallies: Vec::new(), walk: None })
}

fn lines(mark: &str, events: &[Event]) -> String {
    events.iter().map(|event| format!("{mark}{}\n", event.serialize_json())).collect()
}

fn failed_test(mark: &str) -> String {
    let failure = Failure { message: MESSAGE.to_owned(), ..Failure::default() };
    lines(mark, &[began(), Event::Failed(failure), ended(Verdict::Failed)])
}

#[test]
fn any_message_is_read_as_it_was_written() {
    let record = Record::read(&failed_test("")).unwrap();
    assert_eq!(record.failure.as_ref().unwrap().message, MESSAGE);
    assert_eq!(Record::in_output(&failed_test("no line end ritedap-record ")).unwrap(), record);
    assert_eq!(Record::read(&format!("\u{feff}{}", failed_test("").replace('\n', "\r\n"))).unwrap(), record);
}

#[test]
fn a_record_that_is_cut_short_has_not_ended() {
    let text = failed_test("");
    let first_line = text.find('\n').unwrap();
    for (end, _) in text.trim_end().char_indices() {
        match Record::read(&text[..end]) {
            Ok(record) => assert!(end >= first_line && record.ended.is_none(), "{end}"),
            Err(_) => assert!(end < first_line, "{end}"),
        }
    }
}

#[test]
fn damage_and_other_formats_are_refused() {
    let text = failed_test("");
    assert_eq!(Record::read(""), Err(Unreadable::Empty));
    assert_eq!(Record::read(&text.replace("\"format\":1", "\"format\":2")), Err(Unreadable::Foreign));
    assert_eq!(Record::read(&text.replace("{\"Failed\"", "{\"Fail\"")), Err(Unreadable::Line(2)));
    assert_eq!(Record::read(&text.repeat(2)), Err(Unreadable::Line(4)));
}

#[test]
fn a_damaged_field_of_an_unknown_name_neither_hangs_nor_panics() {
    for value in ["[", "[[[[}]}", "}]}", ",}]}", "word}]}", "[\0]}]}", "[/*]*/}", "[\"]}]}"] {
        assert_eq!(Record::read(&format!("{{\"Began\":[{{\"new\":{value}\n")), Err(Unreadable::Foreign));
    }
}

#[test]
fn the_tests_that_a_step_runs_are_left_out_of_its_output() {
    let mark = "ritedap-record ";
    let inner = lines(mark, &[began()]) + "ritedap-step 9 t9\n" + &lines(mark, &[ended(Verdict::Passed)]);
    let record = Record::in_output(&(lines(mark, &[began()]) + "ritedap-step 2 t5\n" + &inner)).unwrap();
    assert_eq!(record.step, Some(Step { number: 2, transition: Some(5), is_planned: true }));
    assert_eq!(record.ended, None);
}
