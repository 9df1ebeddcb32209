//! The solver against brute force, and on conditions too large for that.

use ritedap_machine::hash::Rng;
use ritedap_machine::{Array, Domain, Element, Operator, Term, Type, VariableId};

use super::{Setting, Solution, Solver};

const CELLS: usize = 4;
/// Values near these overflow, divide by zero, and shift too far.
const EDGES: [i64; 7] = [i64::MIN, i64::MIN / 2, -3, 61, 1 << 32, i64::MAX / 2, i64::MAX - 3];

fn range(low: i64, high: i64) -> Domain {
    Domain { ty: Type::Integer, low, high, listed: Vec::new() }
}

fn random_value(rng: &mut Rng) -> i64 {
    let base = if rng.below(5) == 0 { EDGES[rng.below(EDGES.len())] } else { -1 };
    base + rng.below(4) as i64
}

fn random_domain(rng: &mut Rng) -> Domain {
    if rng.below(3) > 0 {
        let low = random_value(rng);
        return range(low, low.saturating_add(rng.below(5) as i64));
    }
    let mut listed = Vec::from_iter((0..3).map(|_| random_value(rng)));
    listed.sort_unstable();
    listed.dedup();
    Domain { ty: Type::Integer, low: listed[0], high: listed[listed.len() - 1], listed }
}

fn random_term(rng: &mut Rng, depth: usize) -> Term {
    let array = Array { first: VariableId::new(1), length: CELLS - 1 };
    let kind = if depth == 0 { rng.below(4) } else { rng.below(20) };
    let inner = |rng: &mut Rng| Box::new(random_term(rng, depth - 1));
    match kind {
        0 => Term::Constant(random_value(rng)),
        1 | 2 => Term::Variable(VariableId::new(rng.below(CELLS))),
        3 => Term::Argument(rng.below(CELLS)),
        4 => Term::Sum(array),
        5 => Term::Element(Element { array, index: inner(rng), number: 0 }),
        6 => Term::If(inner(rng), inner(rng), inner(rng)),
        7 => Term::Binary(Operator::And, inner(rng), inner(rng)),
        8 => Term::Binary(Operator::Or, inner(rng), inner(rng)),
        9 | 10 => Term::Binary(Operator::Equal, inner(rng), inner(rng)),
        _ => Term::Binary(Operator::ALL[rng.below(Operator::ALL.len())], inner(rng), inner(rng)),
    }
}

fn all_points(domains: &[Domain], fixed: &[Setting]) -> Vec<Vec<i64>> {
    let mut points = vec![Vec::new()];
    for domain in domains {
        let mut longer = Vec::new();
        for point in &points {
            longer.extend(domain.values().map(|value| [point.as_slice(), &[value]].concat()));
        }
        points = longer;
    }
    points.retain(|point| fixed.iter().all(|&(cell, value)| point[cell] == value));
    points
}

fn holds(term: &Term, point: &[i64]) -> bool {
    term.eval(point).is_some_and(|value| value != 0)
}

#[test]
fn it_agrees_with_brute_force() {
    for seed in 0..10_000 {
        let rng = &mut Rng(seed);
        let domains = Vec::from_iter((0..CELLS).map(|_| random_domain(rng)));
        let mut term = random_term(rng, 1 + seed as usize % 4);
        let fixed = Vec::from_iter((0..rng.below(2)).map(|_| (rng.below(CELLS), random_value(rng))));
        let preferred = Vec::from_iter((0..CELLS).map(|_| random_value(rng)));
        let points = all_points(&domains, &fixed);
        // Asking for a value that the term has shows any interval that is too narrow.
        if rng.below(2) == 0
            && !points.is_empty()
            && let Some(value) = term.eval(&points[rng.below(points.len())])
        {
            term = Term::binary(Operator::Equal, term, Term::Constant(value));
        }
        let solutions = Vec::from_iter(points.iter().filter(|point| holds(&term, point)));
        let solver = Solver::new(domains);
        assert!(solutions.is_empty() || solver.may_hold(&term, &fixed), "seed {seed}");
        if solver.solve(&term, &fixed, &[], 1) == Solution::Impossible {
            assert!(solutions.is_empty(), "seed {seed}");
        }
        match solver.solve(&term, &fixed, &preferred, usize::MAX) {
            Solution::Found(point) => {
                assert!(solutions.contains(&&point), "seed {seed}");
                for cell in 0..CELLS {
                    let mut nearer = point.clone();
                    nearer[cell] = preferred[cell];
                    assert!(nearer == point || !solutions.contains(&&nearer), "seed {seed}");
                }
            }
            Solution::Impossible => assert!(solutions.is_empty(), "seed {seed}"),
            Solution::Unknown => panic!("seed {seed} gave up"),
        }
    }
}

fn of_cells(operator: Operator, left: usize, right: usize) -> Term {
    Term::binary(operator, Term::Argument(left), Term::Argument(right))
}

fn equals(term: Term, value: i64) -> Term {
    Term::binary(Operator::Equal, term, Term::Constant(value))
}

fn all(clauses: impl IntoIterator<Item = Term>) -> Term {
    clauses.into_iter().reduce(|left, right| Term::binary(Operator::And, left, right)).unwrap()
}

#[test]
fn wide_domains_take_few_tries() {
    let solver = Solver::new(vec![range(0, u32::MAX.into()); 100]);
    let sum_of = |left, right| equals(of_cells(Operator::Add, left, right), 1000);
    let remainder = Term::binary(Operator::Remainder, Term::Argument(0), Term::Constant(4096));
    let conditions = [
        all([sum_of(0, 1), of_cells(Operator::Less, 0, 1)]),
        all([sum_of(0, 1), of_cells(Operator::Equal, 0, 1)]),
        all([equals(remainder, 4000), of_cells(Operator::Greater, 0, 1)]),
        all([equals(of_cells(Operator::Multiply, 0, 1), 391), of_cells(Operator::Greater, 0, 1)]),
        all((0..50).flat_map(|pair| [sum_of(pair, pair + 50), of_cells(Operator::Greater, pair, pair + 50)])),
        all((0..99).map(|cell| of_cells(Operator::Unequal, cell, cell + 1))),
        all((0..99).map(|cell| of_cells(Operator::Less, cell, cell + 1))),
    ];
    for (number, condition) in conditions.iter().enumerate() {
        for preferred in [0, 700, 4_000_000_000] {
            let solution = solver.solve(condition, &[], &[preferred; 100], 30);
            assert!(matches!(solution, Solution::Found(point) if holds(condition, &point)), "{number}");
        }
    }
}

#[test]
fn a_hard_clause_gives_up_but_hides_no_proof() {
    let solver = Solver::new([vec![range(0, u32::MAX.into()); 2], vec![range(0, 1); 3]].concat());
    let hard = all([of_cells(Operator::Less, 0, 1), of_cells(Operator::Less, 1, 0)]);
    assert_eq!(solver.solve(&hard, &[], &[], 30), Solution::Unknown);
    let distinct = all([(2, 3), (3, 4), (2, 4)].map(|(a, b)| of_cells(Operator::Unequal, a, b)));
    assert_eq!(solver.solve(&all([hard, distinct]), &[], &[], 30), Solution::Impossible);
}
