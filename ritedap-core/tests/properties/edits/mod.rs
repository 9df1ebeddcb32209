//! Seeded models such as users write, and the edits that they make to them. The benchmark of edits shares this.

mod change;
mod grow;
mod sketch;

pub use change::Edit;
pub use sketch::Kind;

use fastrand::Rng;
use ritedap_core::Model;

use sketch::Sketch;

/// How often an edit is tried in other places before another kind of edit is drawn.
const TRIES: usize = 10;

/// A model that stays sound from one edit to the next.
pub struct History {
    rng: Rng,
    sketch: Sketch,
}

impl History {
    /// A model with at least so many declarations and transitions, and few more.
    pub fn new(kind: Kind, parts: usize, mut rng: Rng) -> Self {
        loop {
            let sketch = Sketch::grow(kind, parts, &mut rng);
            if is_sound(&sketch) {
                return Self { rng, sketch };
            }
        }
    }

    /// The model as it stands.
    pub fn text(&self) -> String {
        self.sketch.to_string()
    }

    /// Makes one edit, of any kind that the model allows.
    pub fn edit(&mut self) -> Edit {
        loop {
            let edit = Edit::ALL[self.rng.usize(..Edit::ALL.len())];
            for _ in 0..TRIES {
                let mut edited = self.sketch.clone();
                if edited.change(edit, &mut self.rng).is_some() && edited != self.sketch && is_sound(&edited)
                {
                    self.sketch = edited;
                    return edit;
                }
            }
        }
    }
}

fn is_sound(sketch: &Sketch) -> bool {
    sketch.to_string().parse::<Model>().is_ok_and(|model| model.explore().is_ok())
}
