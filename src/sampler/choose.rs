//! The one place where a method is chosen.

use super::method::{Method, MethodEntry, Plan, Request};
use super::{design, general, graph, marginal, tree};
use crate::error::{Error, ErrorKind, Result, ensure, failure, quoted, suggestion};
use crate::law::Size;
use crate::work::Work;

/// Methods that know more structure come first, so that the general ones see a cost to beat.
const METHODS: &[&[MethodEntry]] = &[
    tree::METHODS,
    graph::METHODS,
    graph::modes::METHODS,
    design::METHODS,
    marginal::METHODS,
    general::METHODS,
];

fn methods() -> impl Iterator<Item = &'static MethodEntry> {
    METHODS.iter().copied().flatten()
}

fn names(entries: impl Iterator<Item = &'static MethodEntry>) -> Vec<&'static str> {
    let mut names: Vec<_> = entries.map(|entry| entry.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Sets up the fastest method that meets the tolerance, among those called `name` if that is
/// given. If none meets it and it is not `binding`, the one with the least error runs.
pub(crate) fn choose(
    request: &Request,
    name: Option<&str>,
    binding: bool,
    work: &Work,
) -> Result<(&'static str, Box<dyn Method>)> {
    if let Some(name) = name {
        ensure!(
            methods().any(|entry| entry.name == name),
            InvalidArgument,
            "option \"method\" cannot be {}; {}",
            quoted(name),
            suggestion(name, std::iter::once("auto").chain(names(methods())))
        );
    }
    let is_open = |entry: &MethodEntry| match name {
        Some(name) => name == entry.name,
        None if request.given_up.is_empty() => true,
        None => !entry.chain && !request.given_up.contains(&entry.name),
    };
    let entries = methods().filter(|entry| is_open(entry));
    choose_among(entries, request, name, binding, work)
}

fn choose_among(
    entries: impl Iterator<Item = &'static MethodEntry>,
    request: &Request,
    name: Option<&str>,
    binding: bool,
    work: &Work,
) -> Result<(&'static str, Box<dyn Method>)> {
    let shortfall =
        |plan: &Plan| if plan.error_bound <= request.tolerance { 0.0 } else { plan.error_bound };
    let mut best: Option<(&'static str, Plan)> = None;
    let mut refusal: Option<Error> = None;
    for entry in entries.filter(|entry| (entry.applies)(&request.law)) {
        let rival = best.as_ref().map(|(_, plan)| plan).filter(|plan| shortfall(plan) == 0.0);
        let to_beat = rival.map_or(f64::INFINITY, |plan| plan.seconds);
        match check_abilities(entry, request).map(|()| (entry.plan)(request, to_beat, work)) {
            Ok(Ok(plan)) => {
                let rank = |plan: &Plan| (shortfall(plan), plan.seconds);
                if best.as_ref().is_none_or(|(_, best)| rank(&plan) < rank(best)) {
                    best = Some((entry.name, plan));
                }
            }
            // A limit that stopped an able method says more than another's inability.
            Ok(Err(error)) if error.kind() == ErrorKind::TooLarge => refusal = Some(error),
            Ok(Err(error)) if error.kind() != ErrorKind::Unsupported => return Err(error),
            // Where offers share a name, the earlier ones may only have been saving time.
            Ok(Err(error)) | Err(error) => {
                let stands = |known: &Error| name.is_none() || known.kind() == ErrorKind::TooLarge;
                refusal = refusal.filter(stands).or(Some(error));
            }
        }
    }

    let Some((chosen, plan)) = best else { return Err(explain(request, name, refusal)) };
    if binding && shortfall(&plan) > 0.0 {
        let (bound, tolerance) = (plan.error_bound, request.tolerance);
        return Err(refusal.filter(|error| error.kind() == ErrorKind::TooLarge).unwrap_or_else(|| {
            failure!(
                Unsupported,
                "the least error proven for this request is {bound:.3e}, by method \"{chosen}\", \
                 which is above the tolerance of {tolerance:e}; leave \"tolerance\" unset to run it anyway"
            )
        }));
    }
    let method = (plan.build)(work)?;
    Ok((method.successor().unwrap_or(chosen), method))
}

fn check_abilities(entry: &MethodEntry, request: &Request) -> Result<()> {
    let (name, law) = (entry.name, &request.law);
    ensure!(
        entry.any_size || matches!(law.size, Size::Fixed(_)),
        Unsupported,
        "method \"{name}\" needs a fixed k"
    );
    ensure!(
        entry.power || law.power == 1.0,
        Unsupported,
        "method \"{name}\" cannot take \"power\""
    );
    ensure!(
        entry.chain || (request.steps.is_none() && request.start.is_none()),
        InvalidArgument,
        "method \"{name}\" is not a chain, so it takes neither \"steps\" nor \"start\""
    );
    Ok(())
}

/// Why nothing can serve the request, and which other methods could.
fn explain(request: &Request, name: Option<&str>, refusal: Option<Error>) -> Error {
    let error = refusal.unwrap_or_else(|| {
        let subject =
            name.map_or("no method can".to_owned(), |name| format!("method \"{name}\" cannot"));
        failure!(Unsupported, "{subject} sample this {} kernel", request.law.kernel.name())
    });
    let able = names(methods().filter(|entry| {
        name.is_some_and(|name| name != entry.name)
            && (entry.applies)(&request.law)
            && check_abilities(entry, request).is_ok()
    }));
    if able.is_empty() {
        error
    } else {
        error.advise(format!("use \"auto\" or one of: {}", able.join(", ")))
    }
}
