//! Settings. Each is an environment variable and, unless it is a secret, a flag.

use std::{collections::HashMap, fmt::Display, net::IpAddr, str::FromStr, time::Duration};

use anyhow::{Result, anyhow};
use clap::{Arg, ArgMatches};
use ipnet::IpNet;

pub struct Setting {
    pub name: &'static str,
    /// Empty if there is none, or if `help` tells it.
    pub default: &'static str,
    pub help: &'static str,
    /// A flag would show in the list of processes.
    pub secret: bool,
}

macro_rules! settings {
    ($($constant:ident = $default:literal, $secret:literal, $help:literal;)+) => {
        $(pub const $constant: Setting =
            Setting { name: concat!("SPILE_", stringify!($constant)), default: $default, help: $help, secret: $secret };)+
        pub const ALL: &[Setting] = &[$($constant),+];
    };
}

settings! {
    LISTEN = "127.0.0.1:8080", false, "The address and port to listen on";
    PUBLIC_URL = "", false, "Where people reach the console, for links; https makes cookies Secure. By default, the address listened on";
    DATA_DIR = "./spile-data", false, "The folder for the SQLite database and the generated secret key";
    DATABASE_URL = "", false, "postgres://… or sqlite://PATH. By default, SQLite in the data folder";
    SECRET_KEY = "", true, "32 bytes in base64; encrypts secrets and signs cursors. Generated into the data folder for SQLite; required with Postgres";
    ALLOW_TARGETS = "", false, "CIDR ranges, separated by commas, that the address guard exempts";
    EXTRA_CA_FILE = "", false, "A PEM file of certificate authorities to trust beside the system's";
    EGRESS_PROXY = "", false, "An HTTP proxy for every delivery, such as http://proxy.internal:3128. It resolves names again, so it must filter too";
    DEFAULT_PROFILE = "maple", false, "The profile of an endpoint that is created without one";
    CATALOG = "restaurant", false, "What a new database's catalogue starts with: a name, a file or none";
    RETRY_SCHEDULE = "", false, "The gaps between attempts for every profile, such as 500ms,30s,2m. By default, the profile's own";
    ATTEMPT_TIMEOUT = "", false, "The time for an attempt in every profile, such as 15s. By default, the profile's own";
    ORDER_DECISION_WINDOW = "6m", false, "A partner's time to validate an order, and again to accept or deny it";
    TEST_ORDERS_PER_MINUTE = "3", false, "How many test orders a sandbox location takes in a minute";
    RETENTION = "", false, "How long to keep history: 30d or more. By default, for ever";
    SMTP_URL = "", true, "Where mail goes: smtps://USER:PASSWORD@HOST, or smtp://HOST:PORT?tls=required. Without it, no mail is sent";
    MAIL_FROM = "", false, "Who mail is from; required with an SMTP URL";
    TRUSTED_PROXIES = "", false, "CIDR ranges, separated by commas, whose X-Forwarded-For is believed";
    LOGIN_URL = "", false, "Your own login, where a signed-out visitor is sent. It gets the console's path as `next`";
    BRAND_NAME = "", false, "The name that the console shows, in place of Spile";
    BRAND_LOGO = "", false, "An SVG, PNG, JPEG or WebP file that the console shows beside that name";
    BRAND_COLOR = "", false, "The console's colour, such as #0a7d5a";
    LOG_FORMAT = "text", false, "text or json";
    LOG = "info", false, "What to log, such as info or info,spile_delivery=debug";
}

/// The settings that were given, not yet checked.
#[derive(Clone, Default)]
pub struct Settings(HashMap<&'static str, String>);

impl Settings {
    /// For a command whose flags are its own.
    pub fn from_environment() -> Self {
        Settings(ALL.iter().filter_map(|setting| Some((setting.name, std::env::var(setting.name).ok()?))).collect())
    }

    /// An empty value unsets it.
    pub fn set(&mut self, setting: &Setting, value: impl Into<String>) {
        self.0.insert(setting.name, value.into());
    }

    pub fn given(&self, setting: &Setting) -> Option<&str> {
        self.0.get(setting.name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// The error names the setting. It repeats the value only if `read` does.
    pub fn read<T, E: Display>(&self, setting: &Setting, read: impl FnOnce(&str) -> Result<T, E>) -> Result<Option<T>> {
        let text = self.given(setting).or(Some(setting.default).filter(|default| !default.is_empty()));
        text.map(read).transpose().map_err(|error| anyhow!("{}: {error}", setting.name))
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, setting: &Setting) -> Result<Option<T>> {
        self.read(setting, str::parse)
    }

    pub fn required<T: FromStr<Err: Display>>(&self, setting: &Setting) -> Result<T> {
        self.optional(setting)?.ok_or_else(|| anyhow!("{} is required", setting.name))
    }
}

/// Reads a list that commas separate.
pub fn list<T>(read: fn(&str) -> Result<T, String>) -> impl Fn(&str) -> Result<Vec<T>, String> {
    move |text| text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(read).collect()
}

/// A lone address is a range of one.
pub fn range(text: &str) -> Result<IpNet, String> {
    let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    range.map_err(|_| format!("expected CIDR ranges such as 10.0.0.0/8,::1/128, not {text:?}"))
}

pub fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_hours(100 * 365 * 24);
    let duration = humantime::parse_duration(text.trim())
        .ok()
        .filter(|duration| (Duration::from_millis(1)..LONGEST).contains(duration));
    duration.ok_or_else(|| format!("expected a length of time such as 500ms, 30s, 2m, 1h or 30d, not {text:?}"))
}

impl clap::FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut settings = Settings::default();
        settings.update_from_arg_matches(matches)?;
        Ok(settings)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in ALL {
            let value =
                if setting.secret { std::env::var(setting.name).ok() } else { matches.get_one(setting.name).cloned() };
            self.0.extend(value.map(|value| (setting.name, value)));
        }
        Ok(())
    }
}

impl clap::Args for Settings {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |setting: &Setting| {
            let long = setting.name.trim_start_matches("SPILE_").to_lowercase().replace('_', "-");
            let default =
                if setting.default.is_empty() { String::new() } else { format!(" [default: {}]", setting.default) };
            let flag = Arg::new(setting.name).long(long).value_name("VALUE").env(setting.name).hide_env_values(true);
            flag.help(format!("{}{default}", setting.help)).help_heading("Settings")
        };
        let secrets = ALL.iter().filter(|setting| setting.secret);
        let secrets: String =
            secrets.map(|setting| format!("\n  {}\n          {}", setting.name, setting.help)).collect();
        command
            .args(ALL.iter().filter(|setting| !setting.secret).map(flag))
            .after_help(format!("From the environment only:{secrets}"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Settings::augment_args(command)
    }
}
