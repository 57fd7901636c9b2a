//! Whether the program is right, but for another format or die.

use itertools::{Itertools, iproduct};
use slideroll::dice::Face;

use crate::dice::format::Format;
use crate::judge::check::judge::Judge;
use crate::judge::check::trial::{Test, Trial, Variant, Verdict};
use crate::judge::practice::{Problem, Rules, Shape, Suite};
use crate::shared::exit::Failure;
use crate::shared::notation;

/// The inputs that a program must pass in another variant, and their longest side.
const INPUTS: usize = 24;
const LONGEST_SIDE: usize = 6;

pub fn other_format(
    judge: &mut Judge<'_>,
    failed: &Trial,
    seed: u64,
) -> Result<Option<String>, Failure> {
    let ours = judge.variant;
    // A program that ends on some inputs is reading them, and each wrong guess would take a timeout.
    if failed.verdict == Verdict::TimeLimitExceeded
        && judge.observations.iter().any(|seen| seen.verdict == Verdict::Accepted)
    {
        return Ok(None);
    }
    judge.begin("trying other formats", INPUTS);
    let largest = judge.problem.sizes.fit(Shape::square(LONGEST_SIDE));
    for variant in other_variants(ours) {
        let problem = Problem::new(variant.rules, Some(largest));
        let suite = Suite::plan(&problem, seed, INPUTS, None);
        let case = &failed.test.cases[0].case;
        let test = |index: usize| {
            // The failing case comes first, since small inputs may not tell two dice apart.
            let solved = match index {
                0 if variant.rules.allow(case) => problem.solved(case.clone()),
                _ => suite.case(index),
            };
            // With no cases, its result is not taken for an observation of our variant.
            Some(Test { cases: Vec::new(), ..variant.test(vec![solved?]) })
        };
        let fails = judge.first(0..INPUTS, &test, &|verdict| verdict != Verdict::Accepted)?;
        if fails.is_none() && !judge.must_stop() {
            let change = flags_between(ours, variant);
            return Ok(Some(format!(
                "It was right on all {INPUTS} inputs of another variant of the problem. If that is the one that you are solving, {change}."
            )));
        }
    }
    Ok(None)
}

fn other_variants(ours: Variant) -> Vec<Variant> {
    let mut rules = vec![ours.rules];
    if let Rules::Dice { format, die } = ours.rules {
        let mut east_for_west = die;
        (east_for_west[Face::East], east_for_west[Face::West]) = (die[Face::West], die[Face::East]);
        let dice = [die.mirrored(), east_for_west].map(|die| (format, die));
        let formats = [Format::Baekjoon, Format::Codetree];
        let usual = formats.map(|format| (format, format.die()));
        let crossed = formats.map(|format| (format, format.die().mirrored()));
        let all = usual.into_iter().chain(dice).chain(crossed);
        rules.extend(all.map(|(format, die)| Rules::Dice { format, die }));
    }
    let variants = iproduct!([ours.is_counted, !ours.is_counted], rules.into_iter().unique());
    variants
        .map(|(is_counted, rules)| Variant { rules, is_counted })
        .filter(|&variant| variant != ours)
        .collect()
}

/// The flags that choose a variant, apart from the number of moves.
fn flags(variant: Variant) -> Vec<String> {
    let mut flags = Vec::new();
    if let Rules::Dice { format, die } = variant.rules {
        flags.extend((format == Format::Codetree).then(|| "--format codetree".into()));
        flags.extend((die != format.die()).then(|| format!("--die {}", notation::die(die))));
    }
    flags.extend(variant.is_counted.then(|| "--count".into()));
    flags
}

fn flags_between(from: Variant, to: Variant) -> String {
    let (from, to) = (flags(from), flags(to));
    let changes = [("leave out", &from, &to), ("add", &to, &from)].map(|(verb, flags, kept)| {
        let changed = flags.iter().filter(|flag| !kept.contains(flag)).join(" ");
        (!changed.is_empty()).then(|| format!("{verb} {changed}"))
    });
    changes.into_iter().flatten().join(" and ")
}

#[cfg(test)]
mod tests {
    use slideroll::dice::Die;

    use super::*;

    #[test]
    fn each_variant_is_tried_once_and_named_by_its_flags() {
        let rules = Rules::Dice { format: Format::Baekjoon, die: Die::STANDARD };
        let ours = Variant { rules, is_counted: true };
        let changes: Vec<_> =
            other_variants(ours).into_iter().map(|variant| flags_between(ours, variant)).collect();
        assert!(changes.iter().all_unique());
        assert_eq!(
            changes[..6],
            [
                "add --format codetree",
                "add --die 1,5,3,2,4,6",
                "add --die 1,2,4,5,3,6",
                "add --format codetree --die 1,2,3,5,4,6",
                "leave out --count",
                "leave out --count and add --format codetree",
            ]
        );
    }
}
