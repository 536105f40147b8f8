//! Joins what the two methods have found.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bench_taint::Cause;
use emu_core::Address;

use super::comparison::Comparison;
use super::evidence::Evidence;
use super::flow::{Analysis, Frames, Lead};
use super::model::{Dependence, Finding, Search, Status};

/// Causes come before their effects, and then the widest spread first.
pub(super) fn findings(
    analysis: Option<&Analysis>,
    comparison: Option<&Comparison>,
    search: &Search,
    frames: &Frames,
) -> Vec<Finding> {
    let leads = analysis.iter().flat_map(|analysis| analysis.leads.values());
    let leads: Vec<_> =
        leads.filter(|lead| lead.first.is_timed || search.phase.is_none()).collect();
    let is_of_time = |lead: &Lead| lead.first.is_timed && lead.first.cause != Cause::Address;
    let mut leads_at = BTreeMap::<_, u32>::new();
    for lead in leads.iter().filter(|lead| is_of_time(lead)) {
        *leads_at.entry(lead.first.address).or_default() += 1;
    }

    // Where public values vary too, as declassified ones do, a difference proves nothing.
    let is_fair = comparison.is_some_and(|comparison| comparison.is_fair)
        && !analysis.is_some_and(|analysis| analysis.declassifies);
    let compared = comparison.map(|comparison| &comparison.instructions);
    let mut findings = Vec::from_iter(leads.into_iter().map(|lead| {
        // The comparison has tried more secrets, but cannot tell one caller from another.
        let wider =
            compared.and_then(|compared| compared.get(&lead.first.address)).filter(|wider| {
                let is_alone = is_of_time(lead) && leads_at[&lead.first.address] == 1;
                is_alone
                    && is_whole(lead, wider)
                    && wider.diverges()
                    && (is_fair || lead.evidence.diverges())
            });
        of_lead(lead, wider.unwrap_or(&lead.evidence), frames)
    }));

    let others = compared.into_iter().flat_map(|compared| compared.values()).filter(|evidence| {
        is_fair && evidence.witnesses().is_some() && !leads_at.contains_key(&evidence.address)
    });
    let wanted = others.clone().map(|evidence| (evidence.address, evidence.reached_by()));
    let callers =
        analysis.map(|analysis| analysis.callers_of(wanted.collect())).unwrap_or_default();
    findings.extend(others.map(|evidence| {
        let callers = callers.get(&evidence.address).map_or(&[][..], Vec::as_slice);
        let depends = if evidence.diverges() { evidence.kind() } else { Dependence::Execution };
        finding(evidence, depends, evidence.witnesses(), callers, frames)
    }));

    findings.sort_by_key(|finding| {
        let is_effect = analysis.is_some() && finding.cause.is_none();
        let rank = finding.depends.max(Dependence::Branch);
        (is_effect, rank, Reverse(finding.figures.cycles.width()), finding.address)
    });
    findings
}

/// Whether all of an instruction's differences are the lead's, and none another caller's.
fn is_whole(lead: &Lead, wider: &Evidence) -> bool {
    lead.blame == lead.first.address
        || lead.evidence.figures().executions.most >= wider.figures().executions.most
}

fn of_lead(lead: &Lead, evidence: &Evidence, frames: &Frames) -> Finding {
    let depends = match lead.first.cause {
        Cause::Address | Cause::WildStore => Dependence::Address,
        Cause::Jump => Dependence::Branch,
        _ => evidence.kind(),
    };
    let witnesses = evidence.witnesses().filter(|_| evidence.diverges());
    Finding {
        cause: Some(in_words(lead.first.cause)),
        timed: lead.first.is_timed,
        blame: frames.at(lead.blame),
        ..finding(evidence, depends, witnesses, &lead.first.callers, frames)
    }
}

fn finding(
    evidence: &Evidence,
    depends: Dependence,
    witnesses: Option<[u32; 2]>,
    callers: &[Address],
    frames: &Frames,
) -> Finding {
    let own = frames.at(evidence.address);
    Finding {
        depends,
        address: own.address,
        place: own.place,
        text: evidence.instruction.to_string(),
        source: own.source,
        figures: evidence.figures(),
        status: if witnesses.is_some() { Status::Shown } else { Status::Possible },
        witnesses,
        cause: None,
        timed: true,
        stack: frames.stack(evidence.address, callers),
        blame: frames.at(frames.blame(evidence.address, callers)),
    }
}

fn in_words(cause: Cause) -> String {
    let words = match cause {
        Cause::OsCall(trap) => return format!("OS call {trap}"),
        Cause::Branch => "branch",
        Cause::Jump => "jump",
        Cause::Exception => "exception",
        Cause::Code => "secret code",
        Cause::Multiply => "multiply",
        Cause::Divide => "divide",
        Cause::ShiftCount => "shift count",
        Cause::BitNumber => "bit number",
        Cause::Condition => "condition",
        Cause::Device => "outside RAM",
        Cause::WildStore => "unbounded store",
        Cause::Address => "address",
    };
    words.to_owned()
}
