//! `spile verify`: says why a captured request's signature fails, by trying the usual mistakes until one explains it.

use std::{collections::HashMap, io::Read, path::PathBuf, process::ExitCode, time::UNIX_EPOCH};

use anyhow::{Context, Result, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use model::Profile;
use signature::{HeaderError, TOLERANCE_SECONDS};

use super::{Registration, SIGNING_SECRET, secret_from};

#[derive(clap::Args)]
#[command(
    after_help = "SPILE_SIGNING_SECRET holds the endpoint's secret. It exits 1 unless a receiver should accept the request now."
)]
pub struct Command {
    /// The request as it arrived: its headers, an empty line and its body [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    registration: Registration,
}

struct Captured {
    path: String,
    /// By names in lower case.
    headers: HashMap<String, String>,
    body: String,
    /// What followed the body in the file. The sender may have signed it.
    line_ends: String,
}

impl Captured {
    fn addressed_to(&self) -> Option<String> {
        self.headers.get("host").map(|host| format!("https://{host}{}", self.path))
    }

    fn read(text: &str) -> Result<Self> {
        let (mut rest, mut headers, mut path) = (text.trim_start_matches('\u{feff}').trim_start(), HashMap::new(), "/");
        loop {
            let (line, after) =
                rest.split_once('\n').context("expected a request: its headers, an empty line and its body")?;
            rest = after;
            match (line.strip_prefix("POST "), line.split_once(':')) {
                (Some(target), _) => path = target.split_whitespace().next().unwrap_or(path),
                (_, Some((name, value))) => drop(headers.insert(name.trim().to_lowercase(), value.trim().to_owned())),
                _ if line.trim().is_empty() => break,
                _ => bail!("expected a header such as `Name: value`, or an empty line before the body"),
            }
        }
        // An editor ends a file with a line end, which was no part of the request unless its length says so.
        let exact = headers.get("content-length").is_some_and(|length| *length == rest.len().to_string());
        let body = if exact { rest } else { rest.trim_end_matches(['\r', '\n']) };
        Ok(Captured { path: path.to_owned(), headers, body: body.to_owned(), line_ends: rest[body.len()..].to_owned() })
    }
}

/// Something that the sender may have signed in place of what was given, and the mistake that this would show.
type Guess<T> = (T, Option<String>);

fn guesses<T>(given: T, others: impl IntoIterator<Item = (T, String)>) -> Vec<Guess<T>> {
    [(given, None)].into_iter().chain(others.into_iter().map(|(guess, mistake)| (guess, Some(mistake)))).collect()
}

fn secrets(given: &str) -> Vec<Guess<String>> {
    let bare = given.trim_start_matches("mwhsec_").trim_start_matches("whsec_");
    let decoded = BASE64_STANDARD.decode(given).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let others = [
        (format!("mwhsec_{bare}"), "its prefix mwhsec_ is part of the key"),
        (format!("whsec_{bare}"), "its prefix whsec_ is part of the key"),
        (given.trim_matches(['"', '\'']).to_owned(), "it has quotes around it"),
        (decoded.unwrap_or_default(), "it has been encoded in base64 once more"),
        (BASE64_STANDARD.encode(given), "it has been decoded from base64 already"),
    ];
    guesses(
        given.to_owned(),
        others.map(|(secret, why)| {
            (secret, format!("Wrong secret encoding: {why}. Use the secret exactly as it was shown."))
        }),
    )
}

fn formats(given: &signature::Profile, request: &Captured) -> Vec<Guess<signature::Profile>> {
    let signature::Profile::Maple { subscription_id: id, notification_url: url } = given else {
        return guesses(given.clone(), []);
    };
    let maple =
        |id: &str, url: &str| signature::Profile::Maple { subscription_id: id.into(), notification_url: url.into() };
    let normalised = url::Url::parse(url).map(String::from).ok();
    let starts = [
        Some(url.clone()),
        request.addressed_to(),
        normalised,
        url.split_once('?').map(|(before, _)| before.to_owned()),
    ]
    .into_iter()
    .flatten();
    let urls = starts.flat_map(|url| [url.replacen("http:", "https:", 1), url.replacen("https:", "http:", 1)]);
    let urls = urls.flat_map(|url| [format!("{url}/"), url.trim_end_matches('/').to_owned(), url]);
    let urls = urls.map(|signed| {
        (
            maple(id, &signed),
            format!("Wrong URL: the request was signed for {signed}. Use the URL exactly as it was registered."),
        )
    });
    let ids = [id.to_lowercase(), format!("dws_{id}")]
        .map(|signed| (maple(&signed, url), format!("Wrong endpoint id: the request was signed for {signed}.")));
    guesses(given.clone(), urls.chain(ids))
}

/// Takes out the spaces that are outside strings and no deeper than `depth`.
fn compacted(json: &str, depth: i32) -> String {
    let (mut in_string, mut escaped, mut level) = (false, false, 0);
    let keep = |c: &char| {
        (in_string, escaped) = (in_string != (*c == '"' && !escaped), in_string && *c == '\\' && !escaped);
        level += if in_string { 0 } else { i32::from("{[".contains(*c)) - i32::from("}]".contains(*c)) };
        in_string || level > depth || !c.is_whitespace()
    };
    json.chars().filter(keep).collect()
}

fn bodies(Captured { body: given, line_ends, .. }: &Captured) -> Vec<Guess<String>> {
    let with_line_end = ["\n", "\r\n"].into_iter().filter(|end| line_ends.starts_with(end));
    let others = [
        (compacted(given, i32::MAX), "it has been spaced or indented"),
        (compacted(given, 1), "its envelope has been spaced or indented"),
        (given.replace("\r\n", "\n"), "its line ends have been changed"),
        (given.trim().to_owned(), "it has gained spaces or empty lines at an end"),
        (given.replace("\\/", "/"), "its slashes have been escaped"),
    ];
    let mut bodies = guesses(
        given.to_owned(),
        others.map(|(body, why)| {
            (body, format!("A rewritten body: {why}. Verify the raw bytes, before anything parses them."))
        }),
    );
    bodies.extend(with_line_end.map(|end| (format!("{given}{end}"), None)));
    bodies
}

/// When no guess explains it, what is left.
fn unexplained(profile: Profile, request: &Captured) -> String {
    let length = request.headers.get("content-length").filter(|length| **length != request.body.len().to_string());
    match (length, profile) {
        (Some(length), _) => format!("A rewritten body: it was sent with {length} bytes, and has {}. Verify the raw bytes, before anything parses them.", request.body.len()),
        (None, Profile::Maple) => "The signature does not match. The secret, the endpoint id or the URL is not this endpoint's, or the body has been changed.".into(),
        (None, _) => "The signature does not match. The secret is not this endpoint's, or the body has been changed.".into(),
    }
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let mut text = String::new();
        match self.file.as_ref().filter(|file| file.as_os_str() != "-") {
            Some(file) => {
                text = std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?
            }
            None => drop(std::io::stdin().read_to_string(&mut text)?),
        }
        let faults = self.faults(&Captured::read(&text)?, &secret_from(SIGNING_SECRET)?)?;
        if faults.is_empty() {
            println!("The signature is genuine, and its time is within {TOLERANCE_SECONDS} s of this machine's.");
        }
        faults.iter().for_each(|fault| println!("{fault}"));
        Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn faults(&self, request: &Captured, secret: &str) -> Result<Vec<String>> {
        let known = [
            ("maple-webhook-signature", Profile::Maple),
            ("sayren-signature", Profile::Sayren),
            ("webhook-signature", Profile::Standard),
        ];
        let Some((_, profile)) = known.into_iter().find(|(name, _)| request.headers.contains_key(*name)) else {
            return Ok(vec!["The request has no signature header. Something on the way may have removed it.".into()]);
        };
        let format = self.registration.format(profile, request.addressed_to().as_deref())?;
        let claim = match format.read(|name| request.headers.get(name).map(String::as_bytes)) {
            Ok(claim) => claim,
            Err(HeaderError::Missing(name)) => return Ok(vec![format!("The header {name} is missing.")]),
            Err(HeaderError::Malformed(name)) => return Ok(vec![format!("The header {name} is malformed.")]),
        };
        let (secrets, formats, bodies) = (secrets(secret), formats(&format, request), bodies(request));
        let all = bodies.iter().flat_map(|body| formats.iter().map(move |format| (body, format)));
        let mut all = all.flat_map(|(body, format)| secrets.iter().map(move |secret| (body, format, secret)));
        let found = all.find(|((body, _), (format, _), (secret, _))| {
            format.is_genuine(&claim, format.key(secret).as_slice(), body.as_bytes())
        });
        let mut faults: Vec<String> = match found {
            Some((body, format, secret)) => [&secret.1, &format.1, &body.1].into_iter().flatten().cloned().collect(),
            None if format.key(secret).is_none() => {
                return Ok(vec!["Wrong secret encoding: a Standard Webhooks secret is whsec_ and then base64.".into()]);
            }
            None => return Ok(vec![unexplained(profile, request)]),
        };
        let now = UNIX_EPOCH.elapsed()?.as_secs();
        if !claim.is_timely(now) {
            let when = if claim.age(now) > 0 {
                format!("{} s ago", claim.age(now))
            } else {
                format!("{} s from now", -claim.age(now))
            };
            let genuine = if faults.is_empty() { "The signature is genuine. " } else { "" };
            faults.push(format!("{genuine}A stale clock, or an old capture: it was signed {when}, and the limit is {TOLERANCE_SECONDS} s."));
        }
        Ok(faults)
    }
}
