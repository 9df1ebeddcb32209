//! Options, as the attribute and the command line spell them.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use ritedap_machine::{BadEffort, Effort};

use super::expr::integer;
use super::model::waypoint;
use super::{Cursor, Parse};
use crate::draft::Name;
use crate::options::{Amount, Budget, Derive, OptionName, Order, Percent, Require, Rule, Select};
use crate::text::suggest;
use crate::{Cost, Diagnostic, Error, ErrorKind, Options, Set};

/// The arguments of `#[ritedap::tests(..)]`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SuiteAttribute {
    /// The path of the model.
    pub path: TokenStream,
    /// The last name of that path.
    pub model: Name,
    /// How to plan.
    pub options: Options,
    /// `name = ..`
    pub name: Option<Name>,
    /// `for = ..`
    pub target: Option<TokenStream>,
    /// `test = ..`
    pub test: Option<TokenStream>,
    /// `attrs = [..]`
    pub attrs: Vec<TokenStream>,
    /// The word `snapshot`, if it is there.
    pub snapshot: Option<Name>,
    /// The value of `walk`, which parses as an [`Effort`].
    pub walk: Option<Name>,
    /// The value of `shrink`, which does too.
    pub shrink: Option<Name>,
    /// The value of `tries`, which does too, and is not `off`.
    pub tries: Option<Name>,
}

impl SuiteAttribute {
    /// Whether there is a `walk` test. Whoever selects or sets a budget wants fewer tests, and gets one only by asking.
    pub fn walks(&self) -> bool {
        match &self.walk {
            Some(effort) => effort.text.parse() != Ok(Effort::Off),
            None => self.options.select.is_none() && matches!(self.options.budget, None | Some(Budget::All)),
        }
    }

    /// The name of the module that holds the tests.
    pub fn module(&self) -> String {
        self.name.as_ref().map_or_else(|| format!("{}_tests", self.model), Name::to_string)
    }
}

/// The options that shape the generated tests, and not the plan.
const SUITE_OPTIONS: [&str; 8] = ["name", "for", "test", "attrs", "snapshot", "walk", "shrink", "tries"];

pub(super) fn attribute(cursor: &mut Cursor<'_>) -> Result<SuiteAttribute, Error> {
    let mut attribute = SuiteAttribute::default();
    path(cursor, &mut attribute).map_err(|error| Error::new(ErrorKind::Options, [error]))?;
    let mut seen = Set::default();
    let mut errors = Vec::new();
    while cursor.eat(",") && !cursor.is_empty() {
        if let Err(error) = option(cursor, &mut attribute, &mut seen) {
            errors.push(error);
            until_comma(cursor);
        }
    }
    if errors.is_empty() { Ok(attribute) } else { Err(Error::new(ErrorKind::Options, errors)) }
}

pub(super) fn list(cursor: &mut Cursor<'_>) -> Parse<Options> {
    let mut options = Options::default();
    let mut seen = Set::default();
    if !cursor.is_empty() {
        cursor.commas(|cursor| {
            let key = key(cursor, &mut seen)?;
            planning(&mut options, planning_option(&key)?, cursor)
        })?;
    }
    Ok(options)
}

fn path(cursor: &mut Cursor<'_>, attribute: &mut SuiteAttribute) -> Parse<()> {
    let help = "name the model first: `#[ritedap::tests(checkout, order = total_risk)]`";
    cursor.eat("::");
    loop {
        attribute.model = cursor.name(help)?;
        if !cursor.eat("::") {
            attribute.path = cursor.since(0).iter().cloned().collect();
            return expect_comma_or_end(cursor)
                .map_err(|error| Diagnostic { help: help.to_owned(), ..error });
        }
    }
}

fn expect_comma_or_end(cursor: &Cursor<'_>) -> Parse<()> {
    if cursor.is_empty() || cursor.sees(",") {
        Ok(())
    } else {
        Err(cursor.expected("`,`", "put commas between options"))
    }
}

/// A known option's name, and the `=` after it.
fn key(cursor: &mut Cursor<'_>, seen: &mut Set<String>) -> Parse<Name> {
    let key = cursor.name("write options as `order = total_risk, budget = 20`")?;
    let known = || OptionName::ALL.map(OptionName::name).into_iter().chain(SUITE_OPTIONS);
    if !known().any(|known| known == key.text) {
        return Err(Diagnostic::new(
            key.span,
            format!("unknown option `{key}`"),
            suggest(&key.text, known()),
        ));
    }
    if !seen.insert(key.text.clone()) {
        return Err(Diagnostic::new(key.span, format!("`{key}` is given twice"), "remove one of them"));
    }
    if key.text != "snapshot" {
        cursor.expect("=", &format!("give `{key}` a value"))?;
    } else if cursor.sees("=") {
        return Err(Diagnostic::new(
            cursor.span(),
            "`snapshot` takes no value",
            "write `snapshot` alone, or leave it out",
        ));
    }
    Ok(key)
}

/// One option of the attribute, up to the comma after it.
fn option(cursor: &mut Cursor<'_>, attribute: &mut SuiteAttribute, seen: &mut Set<String>) -> Parse<()> {
    let key = key(cursor, seen)?;
    let tokens = |cursor: &mut Cursor<'_>| {
        let tokens = until_comma(cursor);
        if tokens.is_empty() {
            return Err(cursor.expected("a value", &format!("give `{key}` a value")));
        }
        Ok(tokens)
    };
    match key.text.as_str() {
        "name" => attribute.name = Some(cursor.name("name the tests' module: `name = smoke`")?),
        "for" => attribute.target = Some(tokens(cursor)?),
        "test" => attribute.test = Some(tokens(cursor)?),
        "attrs" => attribute.attrs = bracketed(cursor, tokens)?,
        "walk" => attribute.walk = Some(effort(cursor)?),
        "shrink" => attribute.shrink = Some(effort(cursor)?),
        "tries" => attribute.tries = Some(tries(cursor)?),
        "snapshot" => attribute.snapshot = Some(key),
        _ => planning(&mut attribute.options, planning_option(&key)?, cursor)?,
    }
    expect_comma_or_end(cursor)
}

/// The tokens up to the next comma that is not between a type's angle brackets.
fn until_comma(cursor: &mut Cursor<'_>) -> TokenStream {
    let start = cursor.position;
    let mut depth = 0usize;
    while !cursor.is_empty() && (depth > 0 || !cursor.sees(",")) {
        // The `>` of an arrow closes no bracket.
        if cursor.eat("->") {
            continue;
        }
        if cursor.sees("<") {
            depth += 1;
        } else if cursor.sees(">") {
            depth = depth.saturating_sub(1);
        }
        cursor.position += 1;
    }
    cursor.since(start).iter().cloned().collect()
}

fn planning_option(key: &Name) -> Parse<OptionName> {
    OptionName::ALL.into_iter().find(|name| name.name() == key.text).ok_or_else(|| {
        let help = suggest(&key.text, OptionName::ALL.map(OptionName::name));
        Diagnostic::new(key.span, format!("`{key}` is no option of planning"), help)
    })
}

pub(super) fn planning(options: &mut Options, name: OptionName, cursor: &mut Cursor<'_>) -> Parse<()> {
    let span = cursor.span();
    match name {
        OptionName::Derive => options.derive = Some(choice(cursor, "derivation", Derive::ALL, Derive::name)?),
        OptionName::Repeats => options.repeats = Some(integer(cursor, "write `repeats = 2`")?),
        OptionName::MaxSteps => options.max_steps = Some(integer(cursor, "write `max_steps = 50`")?),
        OptionName::Combine => options.combine = Some(integer(cursor, "write `combine = 2`")?),
        OptionName::Avoid => options.avoid = bracketed(cursor, waypoint)?,
        OptionName::Through => options.through = bracketed(cursor, waypoint)?,
        OptionName::Select => options.select = Some(select(cursor)?),
        OptionName::Order => options.order = order(cursor)?,
        OptionName::Budget => options.budget = Some(budget(cursor)?),
        OptionName::Require => {
            options.require =
                bracketed(cursor, |cursor| choice(cursor, "kind of goal", Require::ALL, Require::name))?;
        }
        OptionName::Rank => {
            options.rank = choice(cursor, "value", [true, false], |rank| if rank { "true" } else { "false" })?
        }
    }
    options.spans.insert(name, span);
    Ok(())
}

/// `[a, b]`, or a single item without the brackets.
fn bracketed<T>(cursor: &mut Cursor<'_>, mut item: impl FnMut(&mut Cursor<'_>) -> Parse<T>) -> Parse<Vec<T>> {
    match cursor.group(Delimiter::Bracket) {
        Some(inside) if inside.is_empty() => Ok(Vec::new()),
        Some(mut inside) => {
            inside.whole("put commas between the items", |inside| inside.commas(|inside| item(inside)))
        }
        None => Ok(vec![item(cursor)?]),
    }
}

fn choice<T: Copy, const N: usize>(
    cursor: &mut Cursor<'_>,
    what: &str,
    choices: [T; N],
    name: impl Fn(T) -> &'static str,
) -> Parse<T> {
    let word = cursor.name(&suggest("", choices.map(&name)))?;
    choices.into_iter().find(|&choice| name(choice) == word.text).ok_or_else(|| {
        Diagnostic::new(word.span, format!("unknown {what} `{word}`"), suggest(&word.text, choices.map(name)))
    })
}

fn seed(cursor: &mut Cursor<'_>) -> Parse<u64> {
    let help = "write `seed = 7`";
    if !cursor.eat_word("seed") {
        return Err(cursor.expected("`seed`", help));
    }
    cursor.expect("=", help)?;
    integer(cursor, help)
}

fn order(cursor: &mut Cursor<'_>) -> Parse<Order> {
    Ok(match choice(cursor, "order", Order::ALL, Order::name)? {
        Order::Random { .. } if matches!(cursor.peek(0), Some(TokenTree::Group(_))) => {
            Order::Random { seed: cursor.arguments("write `random(seed = 7)`", seed)? }
        }
        order => order,
    })
}

fn select(cursor: &mut Cursor<'_>) -> Parse<Select> {
    let help = "say how many to keep: `similarity(50%)`, `diverse(40)` or `random(50%, seed = 7)`";
    let rule = choice(cursor, "selection", Rule::ALL, Rule::name)?;
    cursor.arguments(help, |inside| {
        let keep = amount(inside, help)?;
        let seed = if inside.eat(",") { seed(inside)? } else { 0 };
        Ok(Select { rule, keep, seed })
    })
}

fn amount(cursor: &mut Cursor<'_>, help: &str) -> Parse<Amount> {
    let is_percentage = matches!(cursor.peek(1), Some(TokenTree::Punct(punct)) if punct.as_char() == '%');
    if !is_percentage {
        return integer(cursor, help).map(Amount::Count);
    }
    let number = cursor.number(help)?;
    cursor.eat("%");
    let wrong = || Diagnostic::new(number.span, format!("`{number}%` is not between 0% and 100%"), help);
    Percent::parse(&number.text).map(Amount::Share).ok_or_else(wrong)
}

fn budget(cursor: &mut Cursor<'_>) -> Parse<Budget> {
    let help =
        "write a budget as `20` (scenarios), `10min` (cost, in `ms`, `s`, `min` or `h`), `25%` or `all`";
    if cursor.eat_word("all") {
        return Ok(Budget::All);
    }
    let has_unit = cursor.literal().is_some_and(|literal| !literal.suffix().is_empty());
    if !has_unit {
        let amount = amount(cursor, help)?;
        return match cursor.word(0) {
            Some(_) => Err(cursor.expected("no blank before a unit", help)),
            None => Ok(Budget::Scenarios(amount)),
        };
    }
    let time = cursor.number(help)?;
    Cost::parse(&time.text)
        .map(Budget::Cost)
        .map_err(|why| Diagnostic::new(time.span, format!("`{time}` {why}"), help))
}

fn effort(cursor: &mut Cursor<'_>) -> Parse<Name> {
    count_or_time(cursor, "steps", &BadEffort.to_string())
}

fn tries(cursor: &mut Cursor<'_>) -> Parse<Name> {
    let help = "write runs as `500`, or a time as `30s` (in `ms`, `s`, `min` or `h`); `1` never starts again";
    let written = count_or_time(cursor, "runs", help)?;
    if written.text.parse() == Ok(Effort::Off) {
        return Err(Diagnostic::new(written.span, "`tries` cannot be `off`", help));
    }
    Ok(written)
}

/// What parses as an [`Effort`]. `counted` is what a plain number counts.
fn count_or_time(cursor: &mut Cursor<'_>, counted: &str, help: &str) -> Parse<Name> {
    let written = if cursor.word(0).is_some() { cursor.name(help)? } else { cursor.number(help)? };
    match written.text.parse::<Effort>() {
        Ok(_) if cursor.word(0).is_some() => Err(cursor.expected("no blank before a unit", help)),
        Ok(_) => Ok(written),
        Err(BadEffort) => {
            Err(Diagnostic::new(written.span, format!("`{written}` is no number of {counted} or time"), help))
        }
    }
}
