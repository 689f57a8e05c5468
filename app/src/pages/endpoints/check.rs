//! "Check handler", and its report.

use model::{CheckResult, EndpointId, ProbeResult, Verdict, Workspace};

use crate::prelude::*;

#[server(prefix = "/console", endpoint = "check_handler")]
pub async fn check_handler(workspace: Workspace, id: EndpointId) -> Answer<Done<CheckResult>> {
    let visit = visit();
    Ok(Done::showing(visit.check_handler(&visit.access(workspace).await?, id).await?))
}

pub fn check_report(result: CheckResult) -> AnyView {
    let probe = |probe: ProbeResult| {
        let verdict = match probe.verdict {
            Verdict::Passed => badge(Tone::Good, "Passed"),
            Verdict::Failed => badge(Tone::Bad, "Failed"),
            Verdict::Warning => badge(Tone::Warning, "Warning"),
            Verdict::Inconclusive => badge(Tone::Plain, "Inconclusive"),
        };
        let answered =
            probe.response_status.map(|status| view! { <span class="soft when">{format!("Answered {status}")}</span> });
        view! { <li><div>{verdict}<code>{probe.name.as_str()}</code>{answered}</div><p class="soft">{probe.advice}</p></li> }
    };
    let (tone, summary) =
        if result.passed { (Tone::Good, "The handler passed.") } else { (Tone::Bad, "The handler did not pass.") };
    let failed = result.probes.iter().filter(|probe| matches!(probe.verdict, Verdict::Failed)).count();
    let count = (failed > 0).then(|| format!(" {failed} of {} probes failed.", result.probes.len()));
    view! {
        <Note tone><strong>{summary}</strong>{count} " Every probe is a webhook.test event, so none can cause real work."</Note>
        <ul class="timeline">{result.probes.into_iter().map(probe).collect_view()}</ul>
    }
    .into_any()
}
