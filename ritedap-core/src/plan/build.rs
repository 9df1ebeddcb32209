//! From a model to its plan.

use super::Plan;
use super::builder::Builder;
use crate::options::{Budget, Order};
use crate::{Error, Explored, Model, Options, Space};

impl Model {
    /// Explores, derives, selects, orders, and cuts to the budget.
    ///
    /// ```
    /// # use ritedap_core::Model;
    /// let model: Model = "activity refund {
    ///     #[risk(90)] action pay_back;
    ///     #[risk(4)] action refuse;
    ///     decision receipt;
    ///     start -> receipt;
    ///     receipt -[shown]-> pay_back -> end;
    ///     receipt -[lost]-> refuse -> end;
    /// }".parse()?;
    ///
    /// let plan = model.plan(&"budget = 1".parse()?)?;
    /// assert!(plan.scenarios()[0].steps().eq(["pay_back"]));
    /// assert_eq!(plan.uncovered().next().unwrap().describe(&model), "action refuse");
    /// # Ok::<(), ritedap_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Model::explore`] and [`Explored::plan`].
    pub fn plan(&self, options: &Options) -> Result<Plan<'_>, Error> {
        self.explore()?.plan(options)
    }
}

impl<'m> Explored<'m> {
    /// Derives, selects, orders, and cuts to the budget.
    ///
    /// # Errors
    /// If an option does not apply to this model, the plan would be empty or break `require`, or the work is
    /// past a limit.
    pub fn plan(&self, options: &Options) -> Result<Plan<'m>, Error> {
        self.without_traces()?.within_limits(options, |space| space.plan(options))
    }
}

impl<'m> Space<'m> {
    /// Plans these scenarios with the `order`, `budget`, `require` and `rank` of `options`. The plan's other options
    /// are those that made the space.
    ///
    /// # Errors
    /// If `options` would derive or select another space, the plan would be empty or break `require`, or the work
    /// is past a limit.
    pub fn plan(self, options: &Options) -> Result<Plan<'m>, Error> {
        self.to_plan(options)
    }

    pub(super) fn to_plan(&self, options: &Options) -> Result<Plan<'m>, Error> {
        let options = options.on_space_of(self.options.as_ref().unwrap_or(&Options::default()))?;
        let mut builder = Builder::new(self, &options)?;
        builder.add_pins(|_| None)?;
        if options.order == Order::RiskPerCost && !matches!(options.budget, None | Some(Budget::All)) {
            builder = builder.spend_best()?;
        } else {
            builder.add_ordered(options.order)?;
        }
        builder.refuse_empty()?;
        builder.check_required()?;
        Ok(builder.finish())
    }
}
