//! What `check` finds left over at the end of a job: leaks, and the warnings.

use super::{Findings, Race, Report, Transfer};
use crate::edition::FULL;
use crate::error::{Diagnosis, Label, Warning};
use crate::{Class, Code, Error};

fn findings(reports: &[Report]) -> impl Iterator<Item = &Findings> {
    reports.iter().filter_map(|report| report.findings.as_ref().filter(|_| FULL))
}

fn leak(summary: &str, labels: Vec<Label>, help: &str) -> Option<Error> {
    let rank = labels.first()?.rank;
    Some(Diagnosis::new(summary, labels, help).into_error(Code::Leak, Class::Request).blaming(rank))
}

pub(super) fn open_requests(reports: &[Report]) -> Option<Error> {
    let labels = findings(reports).flat_map(|found| &found.requests).cloned().collect();
    let help = "wait for every request before the program ends; until then its data may not have moved";
    leak("a request was never completed", labels, help)
}

/// The messages that lie at finished ranks.
pub(super) fn unreceived(reports: &[Report]) -> Option<Error> {
    let mut labels = Vec::new();
    for report in reports.iter().filter(|report| report.blocked.is_empty()) {
        for message in &report.unmatched {
            let (Some(site), Some(sender)) = (&message.site, message.what.peer) else { continue };
            let sent = Transfer { peer: Some(report.rank), ..message.what.clone() };
            labels.push(site.label(
                sender,
                format!("sent {} {}, and that rank finished without it", sent.size(), sent.to()),
            ));
        }
    }
    leak("a message was never received", labels, "receive every message that is sent, or do not send it")
}

/// One for each line of the program, however many ranks met the race there.
pub(super) fn races(reports: &[Report]) -> Vec<&Race> {
    let mut races: Vec<&Race> = Vec::new();
    for race in findings(reports).flat_map(|found| &found.races) {
        if !races.iter().any(|known| known.0[0].same_place(&race.0[0])) {
            races.push(race);
        }
    }
    races
}

/// One for each reason, with all the lines that have it.
fn unportable(reports: &[Report]) -> Vec<Diagnosis> {
    let mut all: Vec<Diagnosis> = Vec::new();
    for (why, label) in findings(reports).flat_map(|found| &found.unportable) {
        match all
            .iter_mut()
            .find(|known| known.summary == why.problem && known.help.as_ref() == Some(&why.cure))
        {
            Some(known) => known.labels.push(label.clone()),
            None => all.push(Diagnosis::new(&why.problem, vec![label.clone()], &why.cure)),
        }
    }
    all
}

pub(super) fn warnings(reports: &[Report]) -> Vec<Warning> {
    let warning = |code, report: Diagnosis| Warning { code, message: report.to_string(), report };
    let help = "if the order matters, name the source. If not, all is well; a seed tries another order";
    let race =
        |race: &Race| Diagnosis::new("a wildcard could have matched another message", race.0.clone(), help);
    let mut warnings: Vec<_> =
        races(reports).into_iter().map(|each| warning(Code::MessageRace, race(each))).collect();
    warnings.extend(unportable(reports).into_iter().map(|each| warning(Code::NotPortable, each)));
    let objects: Vec<Label> = findings(reports).flat_map(|found| &found.objects).cloned().collect();
    if !objects.is_empty() {
        let help = "free each one after its last use; in a loop they add up";
        warnings.push(warning(Code::Leak, Diagnosis::new("an object was never freed", objects, help)));
    }
    warnings
}
