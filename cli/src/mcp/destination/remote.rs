//! The URL and the credentials of a remote server.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use sentinel_core::config::{OAuth, RemoteTransport};
use url::Url;

use super::Resolver;
use crate::credentials::names_credential;
use crate::mcp::error::Failure;
use crate::mcp::secrets::{Origin, Secrets};
use crate::mcp::transport::Kind;

pub(crate) struct Remote {
    /// Without a user and password, which are among the headers instead.
    pub url: Url,
    /// `None` where it is to be detected.
    pub kind: Option<Kind>,
    pub headers: HeaderMap,
    pub oauth: Option<OAuth>,
}

impl Remote {
    /// Whether a header or the query holds a credential. An empty variable, which is what a fork's
    /// CI job gets for a secret, does not make one.
    pub(crate) fn has_credential(&self, secrets: &Secrets) -> bool {
        let headers = self.headers.iter();
        let headers = headers
            .map(|(name, it)| (name.as_str().into(), String::from_utf8_lossy(it.as_bytes())));
        headers.chain(self.url.query_pairs()).any(|(name, value)| {
            let is_blank = value.is_empty() || value.eq_ignore_ascii_case("bearer");
            !is_blank && (names_credential(&name) || secrets.mask_message(&value) != value)
        })
    }
}

impl Resolver<'_> {
    pub(super) fn remote(
        &self,
        url: &str,
        transport: Option<RemoteTransport>,
        configured: &BTreeMap<String, String>,
        oauth: Option<&OAuth>,
    ) -> Result<Remote, Failure> {
        let mut url = self.url(url)?;
        let mut headers = HeaderMap::new();
        if let Some(basic) = take_basic_credentials(&mut url) {
            headers.insert(AUTHORIZATION, self.header_value("Authorization", &basic)?);
        }
        for (name, value) in configured {
            // A whole `Name: value` in place of the name would hold a secret.
            let shown = name.split([':', ' ']).next().unwrap_or_default();
            let invalid = |_| Failure::new(format!("the name of the header {shown} is not valid"));
            let value = self.header_value(shown, &self.expand(value)?)?;
            headers.insert(HeaderName::try_from(name).map_err(invalid)?, value);
        }
        let kind = transport.map(|transport| match transport {
            RemoteTransport::Http => Kind::Http,
            RemoteTransport::Sse => Kind::Sse,
        });
        Ok(Remote { url, kind, headers, oauth: oauth.map(|it| self.oauth(it)).transpose()? })
    }

    fn url(&self, text: &str) -> Result<Url, Failure> {
        let text = self.expand(text)?;
        self.secrets.add_url(&text);
        // The text is not quoted: a password in a URL that cannot be parsed cannot be masked.
        let invalid = |why: &dyn std::fmt::Display| {
            Failure::new(format!("the server's URL is not valid: {why}"))
                .with_hint("It should look like https://example.com/mcp.")
        };
        let mut url = Url::parse(&text).map_err(|error| invalid(&error))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(invalid(&"it must start with http:// or https://"));
        }
        url.set_fragment(None);
        // Some hosts hand out URLs with the key in the path.
        for segment in url.path_segments().into_iter().flatten() {
            self.secrets.add("path", segment, Origin::Literal);
        }
        Ok(url)
    }

    fn header_value(&self, name: &str, value: &str) -> Result<HeaderValue, Failure> {
        self.secrets.add(name, value, Origin::Header);
        // A token read from a file often ends with a line break.
        let mut value = HeaderValue::from_str(value.trim()).map_err(|_| {
            Failure::new(format!("the header {name} holds a line break or a control character"))
        })?;
        value.set_sensitive(true);
        Ok(value)
    }

    fn oauth(&self, configured: &OAuth) -> Result<OAuth, Failure> {
        let mut oauth = configured.clone();
        let texts = [
            &mut oauth.client_id,
            &mut oauth.client_secret,
            &mut oauth.private_key,
            &mut oauth.signing_algorithm,
            &mut oauth.client_metadata_url,
            &mut oauth.issuer,
        ];
        for text in texts {
            let expanded = text.as_deref().map(|it| self.expand(it)).transpose()?;
            *text = expanded.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        }
        for scope in &mut oauth.scopes {
            *scope = self.expand(scope)?;
        }
        for secret in oauth.client_secret.iter().chain(&oauth.private_key) {
            self.secrets.add_credential(secret);
        }
        Ok(oauth)
    }
}

/// Moves `user:password@` out of a URL, as the value of an `Authorization` header.
fn take_basic_credentials(url: &mut Url) -> Option<String> {
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_password(None).and(url.set_username("")).ok()?;
    let pair: Vec<u8> = percent_decode_str(&pair).collect();
    (pair != b":").then(|| format!("Basic {}", BASE64_STANDARD.encode(pair)))
}
