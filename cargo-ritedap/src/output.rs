//! Where results go. A closed pipe ends quietly, and a file is written whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Failure;

/// Writes to standard output, byte for byte.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unwritable("standard output", &error)),
        _ => Ok(()),
    }
}

/// Writes JSON to standard output.
pub(crate) fn print_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from).and_then(|()| writeln!(out))
    })
}

/// `style` if standard output is a terminal that wants colour, and else none.
pub(crate) fn style(style: anstyle::Style) -> anstyle::Style {
    let is_plain = anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never;
    if is_plain { anstyle::Style::new() } else { style }
}

/// Writes to standard error, in colour on a terminal.
pub(crate) fn warn(text: &str) {
    // There is nowhere left to say that this failed.
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Replaces a file in one step. `-` is standard output.
pub(crate) fn save(path: &Path, text: &str) -> Result<(), Failure> {
    if path == Path::new("-") {
        return print(|out| out.write_all(text.as_bytes()));
    }
    // A device or a pipe must be written to, not replaced; and a link must stay a link.
    let saved = if path.metadata().is_ok_and(|found| !found.is_file()) {
        std::fs::write(path, text)
    } else {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        AtomicWriteFile::open(target)
            .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.commit()))
    };
    saved.map_err(|error| unwritable(&path.display().to_string(), &error))
}

fn unwritable(name: &str, error: &io::Error) -> Failure {
    Failure::call(
        format!("cannot write {name}: {error}"),
        "choose a place that exists, that you may write to and that has room",
    )
}

/// Does `work`, with a spinner and the time so far on a terminal.
pub(crate) fn progress<T>(task: &'static str, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("the template is valid");
    let spinner =
        ProgressBar::new_spinner().with_style(style).with_message(task).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(150));
    }
    work()
}
