//! The formats that constrain a tool's values, as regular languages.

use crate::schema::term::Count;

pub(in crate::schema) struct Format {
    pub name: &'static str,
    pub max_length: Option<Count>,
    /// Values that look real, the most usual first.
    pub(super) samples: &'static [&'static str],
    /// The standard's grammar, on which proofs rest.
    pub(super) grammar: fn() -> String,
    /// The part of it that even strict validators accept, if that is less.
    pub(super) strict: Option<fn() -> String>,
    /// What lax validators let through, if that is more.
    pub(super) lax: Option<&'static str>,
}

impl Format {
    pub(in crate::schema) fn all() -> &'static [Format] {
        &FORMATS
    }

    pub(in crate::schema) fn named(name: &str) -> Option<&'static Format> {
        FORMATS.iter().find(|format| format.name == name)
    }
}

const PLAIN: Format = Format {
    name: "",
    max_length: None,
    samples: &[],
    grammar: String::new,
    strict: None,
    lax: None,
};

static FORMATS: [Format; 11] = [
    Format {
        name: "date-time",
        samples: &["2026-01-02T03:04:05Z", "2026-01-02T03:04:05+01:00", "2026-01-02T03:04:05.678Z"],
        grammar: || format!("{DATE}[Tt]{CLOCK}(?:[Zz]|{OFFSET})"),
        strict: Some(|| format!("(?=[12]){DATE}T{CLOCK}(?:Z|{OFFSET})")),
        lax: Some(r"^\d{4}-[01]\d-[0-3]\d[Tt ][0-2]\d:[0-5]\d:[0-6]\d(?:\.\d+)?[Zz+-]"),
        ..PLAIN
    },
    Format {
        name: "date",
        samples: &["2026-01-02"],
        grammar: || DATE.into(),
        strict: Some(|| format!("(?=[12]){DATE}")),
        ..PLAIN
    },
    Format {
        name: "time",
        samples: &["03:04:05Z", "03:04:05+01:00", "03:04:05.678Z"],
        grammar: || format!("{CLOCK}(?:[Zz]|{OFFSET})"),
        strict: Some(|| format!("{CLOCK}(?:Z|{OFFSET})")),
        lax: Some(r"^[0-2]\d:[0-5]\d:[0-6]\d(?:\.\d+)?[Zz+-]"),
        ..PLAIN
    },
    Format {
        name: "duration",
        samples: &["P1D", "PT1H30M", "P1W"],
        grammar: duration,
        lax: Some("^[-+]?P.*[DMYWHS]$"),
        ..PLAIN
    },
    Format {
        name: "email",
        samples: &["a@example.com", "a.b+c@example.com", "a=b@example.com", "a@localhost"],
        grammar: email,
        strict: Some(|| format!(r"(?=[^@]{{1,64}}@){ATOM}(?:\.{ATOM})*@{}", domain(STRICT_LABEL))),
        lax: Some("@"),
        ..PLAIN
    },
    Format {
        name: "hostname",
        max_length: Some(253),
        samples: &["example.com", "localhost"],
        grammar: || domain(LABEL),
        strict: Some(|| domain(STRICT_LABEL)),
        lax: Some(r"^[A-Za-z0-9][-A-Za-z0-9.]*$"),
    },
    Format { name: "ipv4", samples: &["192.0.2.1"], grammar: ipv4, ..PLAIN },
    Format { name: "ipv6", samples: &["2001:db8::1", "::ffff:192.0.2.1"], grammar: ipv6, ..PLAIN },
    Format {
        name: "uri",
        samples: &["https://example.com/a", "http://example.com/a", "urn:example:a"],
        grammar: || uri(false),
        ..PLAIN
    },
    Format {
        name: "uri-reference",
        samples: &["https://example.com/a", "/a"],
        grammar: || format!("{}|{}", uri(false), uri(true)),
        ..PLAIN
    },
    Format {
        name: "uuid",
        samples: &["123e4567-e89b-42d3-a456-426614174000", "123E4567-E89B-42D3-A456-426614174000"],
        grammar: || format!("{HEX}{{8}}(?:-{HEX}{{4}}){{3}}-{HEX}{{12}}"),
        lax: Some("^.{8}-.{4}-.{4}-.{4}-.{12}"),
        ..PLAIN
    },
];

const HEX: &str = "[0-9A-Fa-f]";
const DATE: &str = concat!(
    r"(?:\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)",
    r"|(?:0[13578]|1[02])-31)",
    r"|(?:\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)-02-29)",
);
/// Without the leap second, which most servers refuse.
const CLOCK: &str = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?";
const OFFSET: &str = r"[+-](?:[01]\d|2[0-3]):[0-5]\d";
const ATOM: &str = r"[-A-Za-z0-9!#$%&'*+/=?^_`{|}~]+";
const LABEL: &str = "[A-Za-z0-9](?:[-A-Za-z0-9]{0,61}[A-Za-z0-9])?";
/// Two hyphens in a row may be read as Punycode.
const STRICT_LABEL: &str = "[A-Za-z0-9](?:(?:[A-Za-z0-9]|-(?!-)){0,61}[A-Za-z0-9])?";

fn domain(label: &str) -> String {
    format!(r"{label}(?:\.{label})*")
}

fn duration() -> String {
    let time = r"T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)";
    format!(r"P(?:(?:\d+Y(?:\d+M(?:\d+D)?)?|\d+M(?:\d+D)?|\d+D)(?:{time})?|{time}|\d+W)")
}

fn email() -> String {
    let local = format!(r#"{ATOM}(?:\.{ATOM})*|"(?:[ !#-\[\]-~]|\\[ -~])*""#);
    format!(r"(?:{local})@(?:{}|\[(?:{}|IPv6:{})\])", domain(LABEL), ipv4(), ipv6())
}

fn ipv4() -> String {
    let octet = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)";
    format!(r"{octet}(?:\.{octet}){{3}}")
}

fn ipv6() -> String {
    let group = format!("{HEX}{{1,4}}");
    let before = |most: usize| match most {
        0 => "::".to_owned(),
        _ => format!("(?:(?:{group}:){{0,{}}}{group})?::", most - 1),
    };
    let shortened = (0..=5).map(|most| format!("|{}(?:{group}:){{{}}}", before(most), 5 - most));
    let head = format!("(?:{group}:){{6}}{}", shortened.collect::<String>());
    format!("(?:(?:{head})(?:{group}:{group}|{})|{}{group}|{})", ipv4(), before(6), before(7))
}

/// `URI` or `relative-ref` of RFC 3986.
fn uri(relative: bool) -> String {
    let plain = "-A-Za-z0-9._~!$&'()*+,;=";
    let or_escaped = |more: &str| format!("(?:[{plain}{more}]|%{HEX}{{2}})");
    let literal = format!(r"\[(?:{}|v{HEX}+\.[{plain}:]+)\]", ipv6());
    let authority =
        format!(r"(?:{}*@)?(?:{literal}|{}*)(?::\d*)?", or_escaped(":"), or_escaped(""));
    let (scheme, first) = if relative { ("", "@") } else { ("[A-Za-z][-A-Za-z0-9+.]*:", ":@") };
    let segments = format!("(?:/{}*)?", or_escaped(":@/"));
    let (rootless, absolute) = (or_escaped(first), or_escaped(":@"));
    let path =
        format!("//{authority}{segments}|/(?:{absolute}+{segments})?|{rootless}+{segments}|");
    let query = or_escaped(":@/?");
    format!(r"{scheme}(?:{path})(?:\?{query}*)?(?:#{query}*)?")
}
