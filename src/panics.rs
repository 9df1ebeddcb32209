//! Where a step panicked. Only the panic hook is told, so ours stands in front of whichever was there.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// Per thread, so that the panics of other tests are shown as ever.
    static IS_SILENT: Cell<bool> = const { Cell::new(false) };
    static LOCATION: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A panic that was caught.
pub(crate) struct Panic {
    pub payload: Box<dyn std::any::Any + Send>,
    /// `file:line:column`. It is unknown if the panic was passed on from another thread.
    pub location: Option<String>,
}

impl Panic {
    pub fn message(&self) -> &str {
        let text = self.payload.downcast_ref::<String>().map(String::as_str);
        text.or(self.payload.downcast_ref::<&str>().copied()).unwrap_or("a panic with no message")
    }
}

/// Runs `work`, and catches its panic. If `is_silent`, that is not printed.
pub(crate) fn catch<T>(is_silent: bool, work: impl FnOnce() -> T) -> Result<T, Panic> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(install_hook);
    LOCATION.take();
    let was_silent = IS_SILENT.replace(is_silent);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_SILENT.set(was_silent);
    result.map_err(|payload| Panic { payload, location: LOCATION.take() })
}

fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        // A thread that is ending has lost its variables.
        let _ = LOCATION.try_with(|location| location.replace(info.location().map(ToString::to_string)));
        if !IS_SILENT.get() {
            previous(info);
        }
    }));
}
